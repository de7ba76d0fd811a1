using System;
using System.Collections.Generic;
using System.IO;

namespace Sightline
{
    /// <summary>A scene's edges, the walls around the player, and the step that slides along them.</summary>
    internal sealed class Ground
    {
        internal const int UnitsPerM = 1024, FullThrottle = 256, MaxStride = 1 << 20;
        const int MaxSideCells = 512, PieceTravel = 256 * FullThrottle;

        readonly long lastX, lastY;
        float cellM;
        long left, top, columns, rows;
        bool[] blocked;

        internal Ground(float widthM, float heightM)
        {
            lastX = (long)Math.Ceiling((double)widthM * UnitsPerM) - 1;
            lastY = (long)Math.Ceiling((double)heightM * UnitsPerM) - 1;
        }

        internal bool Contains(IntPoint point) => point.X <= lastX && point.Y <= lastY;

        internal void ReadWalls(WireReader walls)
        {
            var runs = new List<uint>();
            left = top = columns = rows = 0;
            while (walls.Next())
                switch (walls.Number)
                {
                    case 1: cellM = walls.Float; break;
                    case 2: left = walls.UInt32; break;
                    case 3: top = walls.UInt32; break;
                    case 4: columns = walls.UInt32; break;
                    case 5: rows = walls.UInt32; break;
                    case 6: walls.AddTo(runs); break;
                }
            blocked = null;
            if (!(cellM >= 1e-5) || columns > MaxSideCells || rows > MaxSideCells)
                throw new InvalidDataException("walls out of range");

            blocked = new bool[columns * rows];
            for (int i = 0, at = 0; i < runs.Count; i++)
            {
                if (runs[i] > blocked.Length - at) throw new InvalidDataException("walls with too many cells");
                for (uint count = runs[i]; count > 0; count--) blocked[at++] = i % 2 == 1;
            }
            for (long i = columns; i < blocked.Length; i++) blocked[i] ^= blocked[i - columns];
        }

        /// <summary>In pieces of at most 1/4 m, each along x as far as it can and then along y.</summary>
        internal IntPoint Step(IntPoint at, int direction, int throttle, long stride)
        {
            long travel = stride * throttle, pieces = (travel + PieceTravel - 1) / PieceTravel;
            IntPoint whole = Direction.Along(direction, travel), done = default(IntPoint);
            for (long i = 1; i <= pieces; i++)
            {
                var due = new IntPoint(Direction.Divide(whole.X * i, pieces), Direction.Divide(whole.Y * i, pieces));
                at.X = Slide(true, at.X, at.Y, due.X - done.X);
                at.Y = Slide(false, at.Y, at.X, due.Y - done.Y);
                done = due;
            }
            return at;
        }

        // Rounding a double's quotient gives the server's float division on every runtime, whatever
        // precision that runtime uses for floats.
        long CellAt(long units) => (long)(float)((double)units / UnitsPerM / cellM);

        bool IsBlocked(long column, long row)
        {
            long x = column - left, y = row - top;
            return x >= 0 && x < columns && y >= 0 && y < rows && blocked[y * columns + x];
        }

        long Slide(bool alongX, long from, long across, long shift)
        {
            long to = Math.Max(0, Math.Min(from + shift, alongX ? lastX : lastY));
            if (blocked == null) return to;
            long lane = CellAt(across), lastCell = CellAt(to);
            for (long cell = CellAt(from); cell != lastCell;)
            {
                cell += Math.Sign(to - from);
                if (alongX ? IsBlocked(cell, lane) : IsBlocked(lane, cell)) return UpToCell(from, to, cell);
            }
            return to;
        }

        long UpToCell(long from, long to, long wallCell)
        {
            int way = Math.Sign(to - from);
            while (Math.Abs(to - from) > 1)
            {
                long middle = (from + to) / 2;
                if (way * (wallCell - CellAt(middle)) > 0) from = middle;
                else to = middle;
            }
            return from;
        }
    }
}
