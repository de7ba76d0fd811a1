using System.IO;
using System.Text;

namespace Sightline
{
    /// <summary>The three codes of Frame.changes and Frame.values, highest bit first.</summary>
    internal sealed class BitReader
    {
        byte[] data;
        long at, end;

        internal BitReader Start(WireReader field)
        {
            data = field.Data;
            at = field.At * 8L;
            end = field.End * 8L;
            return this;
        }

        internal bool Bit()
        {
            if (at == end) throw new InvalidDataException("a string of bits is cut short");
            int bit = data[at >> 3] >> (7 - (int)(at & 7)) & 1;
            at++;
            return bit == 1;
        }

        /// <summary>u(count).</summary>
        internal ulong Bits(int count)
        {
            ulong value = 0;
            while (count-- > 0) value = value << 1 | (Bit() ? 1UL : 0UL);
            return value;
        }

        /// <summary>e(order).</summary>
        internal uint Number(int order)
        {
            int width = order;
            while (width <= 32 && !Bit()) width++;
            ulong value = (1UL << width | Bits(width)) - (1UL << order);
            if (value > uint.MaxValue) throw new InvalidDataException("a number is over 32 bits");
            return (uint)value;
        }

        /// <summary>s(order).</summary>
        internal int Signed(int order)
        {
            uint number = Number(order);
            return number % 2 == 0 ? (int)(number / 2) : -(int)(number / 2) - 1;
        }

        internal string Text()
        {
            uint size = Number(3);
            if (size > (end - at) / 8) throw new InvalidDataException("a text is cut short");
            var bytes = new byte[size];
            for (int i = 0; i < bytes.Length; i++) bytes[i] = (byte)Bits(8);
            return Encoding.UTF8.GetString(bytes);
        }

        internal void Finish()
        {
            if (end - at >= 8) throw new InvalidDataException("bytes are left over after the bits");
        }
    }
}
