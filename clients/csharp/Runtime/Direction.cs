using System;

namespace Sightline
{
    internal struct IntPoint
    {
        internal long X, Y;

        internal IntPoint(long x, long y)
        {
            X = x;
            Y = y;
        }
    }

    /// <summary>Headings as 65,536ths of a turn, and travel along them, in the server's integers.</summary>
    internal static class Direction
    {
        internal const int Turn = 65536, SineOne = 1 << 30;

        static readonly long[] Series = { 61, 3864, 172272, 5026995, 85569306, 693598668, 1686629712 };

        internal static long Sine(int heading)
        {
            long half = heading % (Turn / 2), sum = 0;
            long angle = half > Turn / 4 ? Turn / 2 - half : half;
            foreach (long term in Series) sum = term - ((sum * angle >> 14) * angle >> 14);
            return (heading % Turn < Turn / 2 ? 1 : -1) * (sum * angle >> 14);
        }

        internal static long Cosine(int heading) => Sine(heading + Turn / 4);

        /// <summary>To the nearest, with halves going up. C#'s own division goes toward zero.</summary>
        internal static long Divide(long dividend, long divisor)
        {
            long raised = dividend + divisor / 2;
            return raised / divisor - (raised % divisor < 0 ? 1 : 0);
        }

        /// <summary>The travel is in 256ths of the result's unit.</summary>
        internal static IntPoint Along(int heading, long travel) => new IntPoint(
            Divide((Cosine(heading) >> 15) * travel, 1 << 23), Divide((Sine(heading) >> 15) * travel, 1 << 23));

        internal static int Of(double x, double y) => FromDegrees(Math.Atan2(y, x) * 180 / Math.PI);
        internal static int FromDegrees(double degrees) => (int)Math.Round(degrees % 360 * Turn / 360) & (Turn - 1);
        internal static float ToDegrees(int heading) => heading * (360f / Turn);
    }
}
