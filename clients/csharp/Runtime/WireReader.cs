using System;
using System.Collections.Generic;
using System.IO;
using System.Text;

namespace Sightline
{
    /// <summary>
    /// Walks the fields of a protobuf message without allocating. Like every reader here, it throws
    /// InvalidDataException at anything malformed.
    /// </summary>
    internal struct WireReader
    {
        internal const int Varint = 0, Fixed64 = 1, Bytes = 2, Fixed32 = 5;

        internal readonly byte[] Data;
        internal readonly int End;
        internal int At;

        /// <summary>Of the field that Next() has just read.</summary>
        internal int Number;
        int type, bodyStart;
        ulong bits;

        internal WireReader(byte[] data, int start, int end)
        {
            this = default(WireReader);
            Data = data;
            At = start;
            End = end;
        }

        /// <summary>False for the default value, which stands for an absent message.</summary>
        internal bool IsPresent => Data != null;

        internal bool Next()
        {
            if (At == End) return false;
            ulong tag = TakeVarint();
            Number = (int)(tag >> 3);
            TakeValue((int)(tag & 7));
            return true;
        }

        internal ulong UInt64 => BitsOf(Varint);
        internal uint UInt32 => (uint)UInt64;
        internal bool Bool => UInt64 != 0;
        internal uint FixedUInt32 => (uint)BitsOf(Fixed32);
        internal float Float => FloatBits.ToFloat(FixedUInt32);
        internal double Double => BitConverter.Int64BitsToDouble((long)BitsOf(Fixed64));
        internal string Text => Encoding.UTF8.GetString(Data, bodyStart, (int)BitsOf(Bytes));
        internal WireReader Message => new WireReader(Data, bodyStart, bodyStart + (int)BitsOf(Bytes));

        internal byte[] CopyBytes()
        {
            var copy = new byte[BitsOf(Bytes)];
            Buffer.BlockCopy(Data, bodyStart, copy, 0, copy.Length);
            return copy;
        }

        /// <summary>Adds a repeated field's numbers, which come packed or one to a field.</summary>
        internal void AddTo(List<uint> list, int itemType = Varint)
        {
            if (type == itemType)
            {
                list.Add((uint)bits);
                return;
            }
            for (WireReader packed = Message; packed.At < packed.End; list.Add((uint)packed.bits))
                packed.TakeValue(itemType);
        }

        ulong BitsOf(int wantedType)
        {
            if (type != wantedType) throw new InvalidDataException("a field of the wrong type");
            return bits;
        }

        void TakeValue(int wireType)
        {
            type = wireType;
            if (type == Varint || type == Bytes) bits = TakeVarint();
            else if (type == Fixed32 || type == Fixed64) bits = TakeFixed(type == Fixed32 ? 4 : 8);
            else throw new InvalidDataException("a field of an unknown type");
            if (type == Bytes) bodyStart = Skip(bits);
        }

        int Skip(ulong size)
        {
            if (size > (ulong)(End - At)) throw new InvalidDataException("a message is cut short");
            At += (int)size;
            return At - (int)size;
        }

        ulong TakeVarint()
        {
            ulong value = 0;
            for (int shift = 0; shift < 64; shift += 7)
            {
                byte next = Data[Skip(1)];
                value |= (ulong)(next & 0x7f) << shift;
                if (next < 0x80) return value;
            }
            throw new InvalidDataException("a number is too long");
        }

        ulong TakeFixed(int size)
        {
            int start = Skip((ulong)size);
            ulong value = 0;
            for (int i = 0; i < size; i++) value |= (ulong)Data[start + i] << (8 * i);
            return value;
        }
    }
}
