using System;

namespace Sightline
{
    /// <summary>What is left of a correction. It fades, so that a drawn position never jumps.</summary>
    internal struct Blend
    {
        const double FadeMs = 100, MaxBlendedM = 8;

        internal double X, Y, AtMs;

        internal void Fade(double nowMs)
        {
            double left = Math.Exp(Math.Min(0, AtMs - nowMs) / FadeMs);
            X *= left;
            Y *= left;
            AtMs = nowMs;
        }

        /// <summary>Hides a jump of the true position, unless it is so long that it should be seen.</summary>
        internal void Absorb(double x, double y)
        {
            X -= x;
            Y -= y;
            if (!(X * X + Y * Y <= MaxBlendedM * MaxBlendedM)) X = Y = 0;
        }
    }
}
