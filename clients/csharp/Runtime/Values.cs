using System;
using System.Collections.Generic;
using System.IO;

namespace Sightline
{
    /// <summary>Properties and statuses: reads Frame.values, and forgets what a level no longer tells.</summary>
    internal static class Values
    {
        /// <summary>Whether the entity's level tells this property. False for the owner's.</summary>
        internal static bool LevelTells(Entity entity, Property property) =>
            Math.Min(entity.Level, (int)Audience.Far) <= (int)property.Audience;

        internal static void ForgetHidden(Entity entity, Welcome welcome)
        {
            if (entity.Level > 1) entity.HeldStatuses = null;
            for (int i = 0; entity.Values != null && i < welcome.Properties.Count; i++)
                if (!LevelTells(entity, welcome.Properties[i])) entity.Values.Remove(welcome.Properties[i]);
        }

        internal static void Read(BitReader bits, Table table, Welcome welcome, uint tick, Action<ClientEvent> emit)
        {
            int place = -1;
            for (uint count = bits.Number(0); count > 0; count--)
            {
                Entity entity = table.NextEntity(bits, ref place);
                do
                {
                    if (bits.Bit())
                    {
                        entity.HeldStatuses = ReadStatuses(bits, welcome, tick);
                        emit(new StatusesEvent { Entity = entity });
                    }
                    else
                    {
                        ReadProperties(bits, entity, welcome, emit);
                    }
                } while (bits.Bit());
            }
            bits.Finish();
        }

        static T Row<T>(IReadOnlyList<T> rows, long place)
        {
            if (place >= rows.Count) throw new InvalidDataException("an unknown property or status");
            return rows[(int)place];
        }

        static ActiveStatus[] ReadStatuses(BitReader bits, Welcome welcome, uint tick)
        {
            var statuses = new List<ActiveStatus>();
            for (uint count = bits.Number(0); count > 0; count--)
            {
                Status status = Row(welcome.Statuses, bits.Number(1));
                uint ticksLeft = bits.Number(4);
                statuses.Add(new ActiveStatus { Status = status, EndTick = ticksLeft > 0 ? tick + ticksLeft : 0 });
            }
            return statuses.ToArray();
        }

        static void ReadProperties(BitReader bits, Entity entity, Welcome welcome, Action<ClientEvent> emit)
        {
            entity.Values = entity.Values ?? new Dictionary<Property, Value>();
            var audience = (Audience)bits.Bits(2);
            if (bits.Bit())
                foreach (Property property in welcome.Properties)
                    if (property.Audience == audience && entity.Values.Remove(property))
                        emit(new PropertyEvent { Entity = entity, Property = property });
            long place = -1;
            for (uint count = bits.Number(0); count > 0; count--)
            {
                place += 1L + bits.Number(1);
                Property property = Row(welcome.Properties, place);
                entity.Values[property] = ReadValue(bits, property.Default.Type);
                emit(new PropertyEvent { Entity = entity, Property = property });
            }
        }

        static Value ReadValue(BitReader bits, PropertyType type)
        {
            switch (type)
            {
                case PropertyType.Int:
                    return bits.Bit() ? (long)bits.Bits(64) : bits.Signed(3);
                case PropertyType.Float:
                    return bits.Bit() ? BitConverter.Int64BitsToDouble((long)bits.Bits(64))
                        : FloatBits.ToFloat((uint)bits.Bits(32));
                case PropertyType.Bool:
                    return bits.Bit();
                case PropertyType.Text:
                    return bits.Text();
                default:
                    throw new InvalidDataException("a property of an unknown type");
            }
        }
    }
}
