using System;
using System.Collections.Generic;
using System.IO;

namespace Sightline
{
    /// <summary>The entities that a client knows, and the lists of Frame.changes that change them.</summary>
    internal sealed class Table
    {
        internal readonly List<Entity> Entities = new List<Entity>();
        readonly Dictionary<uint, Entity> byId = new Dictionary<uint, Entity>();
        readonly Stack<int> leaving = new Stack<int>();
        readonly Welcome welcome;
        readonly Action<ClientEvent> emit;

        internal Table(Welcome welcome, Action<ClientEvent> emit)
        {
            this.welcome = welcome;
            this.emit = emit;
        }

        internal Entity Find(uint id) => byId.TryGetValue(id, out Entity entity) ? entity : null;

        internal void Clear()
        {
            while (Entities.Count > 0) Remove(Entities.Count - 1);
        }

        /// <summary>The two lists that apply before a frame's messages.</summary>
        internal void ReadEntersAndNearer(BitReader bits, uint tick)
        {
            for (uint count = bits.Number(0); count > 0; count--)
            {
                var entity = new Entity { Id = bits.Number(10), Kind = (EntityKind)bits.Number(1), Level = ReadLevel(bits) };
                if (byId.ContainsKey(entity.Id)) throw new InvalidDataException($"entity {entity.Id} entered twice");
                ReadBody(bits, entity, tick);
                Entities.Add(entity);
                byId.Add(entity.Id, entity);
                emit(new EnterEvent { Entity = entity });
            }
            int place = -1;
            for (uint count = bits.Number(0); count > 0; count--)
                MoveToLevel(bits, NextEntity(bits, ref place), ReadLevel(bits), tick);
        }

        /// <summary>Leaves are only noted, until ApplyLeaves().</summary>
        internal void ReadStateAndFarther(BitReader bits, uint tick)
        {
            int place = -1;
            for (uint count = bits.Number(0); count > 0; count--) ReadBody(bits, NextEntity(bits, ref place), tick);
            place = -1;
            for (uint count = bits.Number(0); count > 0; count--)
            {
                Entity entity = NextEntity(bits, ref place);
                int level = ReadLevel(bits);
                // Nothing can move out to the nearest level, so its code means a leave.
                if (level == 1) leaving.Push(place);
                else MoveToLevel(bits, entity, level, tick);
            }
            bits.Finish();
        }

        internal void ApplyLeaves()
        {
            while (leaving.Count > 0) Remove(leaving.Pop());
        }

        /// <summary>Reads a gap. The place starts at -1 in each list.</summary>
        internal Entity NextEntity(BitReader bits, ref int place)
        {
            long next = place + 1L + bits.Number(2);
            if (next >= Entities.Count) throw new InvalidDataException("a record of an unknown entity");
            place = (int)next;
            return Entities[place];
        }

        internal uint Digest()
        {
            uint digest = 0;
            foreach (Entity entity in Entities)
            {
                uint fingerprint = welcome.HasFullStates ? 0 : entity.Movement.Baseline.Fingerprint();
                digest = Baseline.Fold(Baseline.Fold(Baseline.Fold(digest, entity.Id), entity.Level), fingerprint);
            }
            return digest;
        }

        static int ReadLevel(BitReader bits) => (int)bits.Bits(2) + 1;

        void MoveToLevel(BitReader bits, Entity entity, int level, uint tick)
        {
            entity.Level = level;
            Values.ForgetHidden(entity, welcome);
            ReadBody(bits, entity, tick);
            emit(new LevelEvent { Entity = entity });
        }

        void ReadBody(BitReader bits, Entity entity, uint tick)
        {
            entity.Movement.Baseline.Read(bits, tick, welcome.Extrapolates, welcome.TurnStep(entity.Level));
            if (!bits.Bit()) return;
            if (bits.Bit())
            {
                entity.Name = bits.Text();
                entity.Look = bits.Number(2);
            }
            if (bits.Bit())
            {
                entity.Hp = bits.Number(7);
                entity.MaxHp = bits.Number(7);
            }
        }

        void Remove(int place)
        {
            Entity entity = Entities[place];
            byId.Remove(entity.Id);
            Entities[place] = Entities[Entities.Count - 1];
            Entities.RemoveAt(Entities.Count - 1);
            emit(new LeaveEvent { Entity = entity });
        }
    }
}
