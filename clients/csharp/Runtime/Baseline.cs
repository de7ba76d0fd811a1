using System;
using System.IO;

namespace Sightline
{
    internal enum Gait { Stands, AlongHeading, AlongLeg }

    /// <summary>Welcome.movement says which of the two is in use.</summary>
    internal struct Movement
    {
        internal Baseline Baseline;
        internal Pose Full;
    }

    /// <summary>The movement model of docs/protocol.md. Lengths are in quanta.</summary>
    internal struct Baseline
    {
        const long MaxCoordinate = 1 << 29, MaxLeg = 1 << 20, MaxSpeed = (1 << 22) - 1;

        internal uint StartTick, Speed;
        internal IntPoint Start, Leg;
        internal Gait Gait;
        internal int Heading;

        internal int Facing => Gait == Gait.AlongLeg ? Direction.Of(Leg.X, Leg.Y) : Heading;

        long LegLength => 16 * (long)Math.Sqrt(256 * (Leg.X * Leg.X + Leg.Y * Leg.Y));

        long TravelBy(uint tick) => tick <= StartTick ? 0 : Math.Min((long)Speed * (tick - StartTick), 1L << 36);

        internal bool IsAtRest(uint tick) => Gait == Gait.AlongLeg ? TravelBy(tick) >= LegLength : Gait == Gait.Stands;

        internal IntPoint PositionAt(uint tick, bool extrapolates)
        {
            if (!extrapolates || Gait == Gait.Stands) return Start;
            long travel = TravelBy(tick), length = LegLength;
            IntPoint moved = Gait == Gait.AlongHeading ? Direction.Along(Heading, travel)
                : travel >= length ? Leg
                : new IntPoint(Direction.Divide(Leg.X * travel, length), Direction.Divide(Leg.Y * travel, length));
            return new IntPoint(Start.X + moved.X, Start.Y + moved.Y);
        }

        internal static uint Fold(uint digest, long value) => unchecked(digest * 31 + (uint)value);

        internal uint Fingerprint()
        {
            uint digest = Fold(Fold(Fold(StartTick, Start.X), Start.Y), (long)Gait);
            return Fold(Fold(Fold(Fold(digest, Speed), Heading), Leg.X), Leg.Y) % 65536;
        }

        /// <summary>Applies the movement of a record in the frame of this tick.</summary>
        internal void Read(BitReader bits, uint tick, bool extrapolates, long turnStep)
        {
            if (bits.Bit())
            {
                if (Gait != Gait.AlongHeading) throw new InvalidDataException("a turn without a heading");
                Start = ReadShifted(bits, 1, PositionAt(tick, extrapolates), turnStep, MaxCoordinate);
                StartTick = tick;
                Heading = (int)((Heading + bits.Signed(3) * 1024L) & (Direction.Turn - 1));
                return;
            }
            if (!bits.Bit()) return;
            bool isWhole = bits.Bit();
            if (isWhole) this = default(Baseline);
            uint age = bits.Number(1);
            if (age > tick) throw new InvalidDataException("a baseline from before the first tick");
            Start = ReadShifted(bits, isWhole ? 15 : 2, PositionAt(tick - age, extrapolates), 1, MaxCoordinate);
            StartTick = tick - age;
            ReadCourse(bits);
        }

        void ReadCourse(BitReader bits)
        {
            Gait = (Gait)bits.Bits(2);
            if (bits.Bit()) Speed = bits.Number(12);
            if (Gait > Gait.AlongLeg || Speed > MaxSpeed) throw new InvalidDataException("a course out of range");
            Leg = Gait == Gait.AlongLeg ? ReadShifted(bits, 10, default(IntPoint), 1, MaxLeg) : default(IntPoint);
            if (Gait == Gait.AlongLeg) Heading = 0;
            else if (bits.Bit()) Heading = (int)bits.Bits(12) * 16;
        }

        static IntPoint ReadShifted(BitReader bits, int order, IntPoint from, long step, long limit)
        {
            var point = new IntPoint(from.X + bits.Signed(order) * step, from.Y + bits.Signed(order) * step);
            if (Math.Abs(point.X) > limit || Math.Abs(point.Y) > limit)
                throw new InvalidDataException("a position out of range");
            return point;
        }
    }
}
