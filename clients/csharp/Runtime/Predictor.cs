using System;
using System.Collections.Generic;
using System.IO;

namespace Sightline
{
    /// <summary>
    /// Moves the player at once, and agrees with the server later. Input is added up over a tick's
    /// length and then sent as one move. The part gathered so far is drawn as a shorter step, so the
    /// player starts, turns and stops in the very frame of the input.
    /// </summary>
    internal sealed class Predictor
    {
        const int MaxPendingMoves = 64, MaxWaitingMoves = 2;
        const double MaxCatchUpMs = 250, SlowedPeriod = 1.1, MispredictedM = 0.01, UnitM = 1.0 / Ground.UnitsPerM;

        struct Move
        {
            internal int Direction, Throttle;
        }

        readonly Queue<Move> pending = new Queue<Move>();
        readonly Action<WireWriter> send;
        readonly Stats stats;
        readonly double tickMs;

        IntPoint position; // after every move sent
        uint sequence, stride, waiting;
        Blend blend;
        bool isSteered, lastMoveWalked;
        int facing, lastFacing;
        double inputX, inputY, gatheredX, gatheredY, gatheredShare, nowMs;

        internal Predictor(double tickMs, Stats stats, Action<WireWriter> send)
        {
            this.tickMs = tickMs;
            this.stats = stats;
            this.send = send;
        }

        internal Ground Ground { get; private set; } = new Ground(0, 0);
        internal bool HasAck { get; private set; }

        bool CanMove => HasAck && pending.Count < MaxPendingMoves;

        Move Gathered => new Move
        {
            Direction = Direction.Of(gatheredX, gatheredY),
            Throttle = (int)Math.Round(Math.Min(1, Length(gatheredX, gatheredY)) * Ground.FullThrottle),
        };

        internal Pose Pose
        {
            get
            {
                IntPoint at = After(Gathered);
                return new Pose
                {
                    X = (float)(at.X * UnitM + blend.X),
                    Y = (float)(at.Y * UnitM + blend.Y),
                    HeadingDeg = Direction.ToDegrees(facing),
                    SpeedMPerS = (float)(stride * UnitM * 1000 / tickMs * Length(inputX, inputY)),
                };
            }
        }

        internal void EnterScene(Scene scene)
        {
            Ground = new Ground(scene.WidthM, scene.HeightM);
            HasAck = false;
            blend.X = blend.Y = 0;
        }

        internal void ReadAck(WireReader ack, double receivedAtMs)
        {
            IntPoint believed = position, drawn = After(Gathered);
            ReplayFrom(ack);
            if (HasAck)
            {
                IntPoint toDraw = After(Gathered);
                blend.Fade(receivedAtMs);
                blend.Absorb((toDraw.X - drawn.X) * UnitM, (toDraw.Y - drawn.Y) * UnitM);
                stats.Acks++;
                if (Length(position.X - believed.X, position.Y - believed.Y) * UnitM > MispredictedM)
                    stats.Mispredictions++;
            }
            HasAck = true;
        }

        internal void Steer(double directionDeg, double throttle, double facingDeg)
        {
            int direction = Direction.FromDegrees(directionDeg);
            bool walks = throttle > 0 && !double.IsNaN(directionDeg) && !double.IsInfinity(directionDeg);
            double length = walks ? Math.Min(throttle, 1) / Direction.SineOne : 0;
            inputX = length * Direction.Cosine(direction);
            inputY = length * Direction.Sine(direction);
            facing = Direction.FromDegrees(facingDeg);
            isSteered = true;
        }

        /// <summary>Sends what is left of the input now, so that no later move undoes an intent such as WalkTo.</summary>
        internal void EndSteering()
        {
            if (!isSteered) return;
            SendGathered();
            inputX = inputY = 0;
            isSteered = lastMoveWalked = false;
        }

        /// <summary>Gathers the input until then, and sends the moves that this completes.</summary>
        internal void RunUntil(double untilMs)
        {
            double periodMs = tickMs * (waiting > MaxWaitingMoves ? SlowedPeriod : 1);
            double periods = Math.Min(untilMs - nowMs, periodMs + MaxCatchUpMs) / periodMs;
            nowMs = untilMs;
            blend.Fade(nowMs);
            while (isSteered && periods > 0 && CanMove)
            {
                double room = 1 - gatheredShare, share = Math.Min(periods, room);
                gatheredX += inputX * share;
                gatheredY += inputY * share;
                gatheredShare += share;
                if (periods >= room) SendGathered();
                periods -= share;
            }
        }

        internal bool Send(int direction, int throttle, int newFacing)
        {
            if (!CanMove) return false;
            WireWriter intent = new WireWriter().Varint(1, sequence + 1).Varint(3, (ulong)newFacing);
            if (throttle > 0) intent.Varint(2, (ulong)direction);
            if (throttle > 0 && throttle < Ground.FullThrottle) intent.Varint(4, (ulong)throttle);
            send(intent);

            var move = new Move { Direction = direction, Throttle = throttle };
            sequence++;
            pending.Enqueue(move);
            position = After(move);
            lastMoveWalked = throttle > 0;
            facing = lastFacing = newFacing;
            return true;
        }

        static double Length(double x, double y) => Math.Sqrt(x * x + y * y);

        IntPoint After(Move move) => HasAck ? Ground.Step(position, move.Direction, move.Throttle, stride) : position;

        // A player that stands sends one move to say so, and another only when it turns.
        void SendGathered()
        {
            Move move = Gathered;
            if (move.Throttle > 0 || lastMoveWalked || facing != lastFacing) Send(move.Direction, move.Throttle, facing);
            gatheredX = gatheredY = gatheredShare = 0;
        }

        // Starts again from the server's position, and takes the moves that it has not dealt with.
        void ReplayFrom(WireReader ack)
        {
            uint dealtWith = 0, newStride = 0;
            IntPoint at = default(IntPoint);
            waiting = 0;
            while (ack.Next())
                switch (ack.Number)
                {
                    case 1: dealtWith = ack.UInt32; break;
                    case 2: at.X = ack.UInt32; break;
                    case 3: at.Y = ack.UInt32; break;
                    case 4: newStride = ack.UInt32; break;
                    case 5: waiting = ack.UInt32; break;
                }
            if (!Ground.Contains(at) || newStride > Ground.MaxStride)
                throw new InvalidDataException("an acknowledgement out of range");
            stride = newStride;
            while (pending.Count > Math.Max(0, (long)sequence - dealtWith)) pending.Dequeue();
            foreach (Move move in pending) at = Ground.Step(at, move.Direction, move.Throttle, stride);
            position = at;
        }
    }
}
