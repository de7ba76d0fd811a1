using System;
using System.Collections.Generic;
using System.Text;

namespace Sightline
{
    /// <summary>Builds one protobuf message. Every call writes even a zero, as a oneof needs.</summary>
    internal sealed class WireWriter
    {
        internal readonly List<byte> Bytes = new List<byte>();

        internal WireWriter Varint(int number, ulong value) => Tag(number, WireReader.Varint).Raw(value);

        internal WireWriter Float(int number, float value) =>
            Tag(number, WireReader.Fixed32).Fixed(FloatBits.Of((float)Finite(value)), 4);

        internal WireWriter Double(int number, double value) =>
            Tag(number, WireReader.Fixed64).Fixed((ulong)BitConverter.DoubleToInt64Bits(Finite(value)), 8);

        /// <summary>Writes nothing for null, as does Text().</summary>
        internal WireWriter Blob(int number, ICollection<byte> bytes) =>
            bytes == null ? this : Tag(number, WireReader.Bytes).Sized(bytes);

        internal WireWriter Text(int number, string text)
        {
            foreach (char character in text ?? "")
                if (char.IsControl(character) && "\t\n\r".IndexOf(character) < 0)
                    throw new ArgumentException("The text has a control character.");
            return Blob(number, text == null ? null : Encoding.UTF8.GetBytes(text));
        }

        internal WireWriter Message(int number, WireWriter message) => Blob(number, message.Bytes);

        /// <summary>The bytes after their length, which is also how the stream holds messages.</summary>
        internal WireWriter Sized(ICollection<byte> bytes)
        {
            Raw((ulong)bytes.Count).Bytes.AddRange(bytes);
            return this;
        }

        static double Finite(double value)
        {
            if (double.IsNaN(value) || double.IsInfinity(value))
                throw new ArgumentException("The number is not finite.");
            return value;
        }

        WireWriter Tag(int number, int type) => Raw((ulong)(number << 3 | type));

        WireWriter Raw(ulong value)
        {
            for (; value >= 0x80; value >>= 7) Bytes.Add((byte)(value | 0x80));
            Bytes.Add((byte)value);
            return this;
        }

        WireWriter Fixed(ulong bits, int size)
        {
            for (int i = 0; i < size; i++) Bytes.Add((byte)(bits >> (8 * i)));
            return this;
        }
    }
}
