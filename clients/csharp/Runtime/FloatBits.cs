using System.Runtime.InteropServices;

namespace Sightline
{
    /// <summary>A float's bits. BitConverter can give these only through an array in .NET Standard 2.0.</summary>
    [StructLayout(LayoutKind.Explicit)]
    internal struct FloatBits
    {
        [FieldOffset(0)] uint bits;
        [FieldOffset(0)] float number;

        internal static float ToFloat(uint bits) => new FloatBits { bits = bits }.number;
        internal static uint Of(float number) => new FloatBits { number = number }.bits;
    }
}
