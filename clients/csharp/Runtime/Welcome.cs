using System.Collections.Generic;
using System.IO;

namespace Sightline
{
    /// <summary>What the server says of the game, in its first frame.</summary>
    public sealed class Welcome
    {
        const uint Extrapolated = 0, FullInView = 2, FullInScene = 3, MaxTurnStep = 1 << 20;

        readonly List<Skill> skills = new List<Skill>();
        readonly List<Property> properties = new List<Property>();
        readonly List<Status> statuses = new List<Status>();
        readonly List<string> sceneNames = new List<string>();
        readonly List<uint> turnSteps = new List<uint>();
        readonly uint movement;

        internal Welcome(WireReader welcome)
        {
            var tolerances = new List<uint>();
            while (welcome.Next())
                switch (welcome.Number)
                {
                    case 2: TickHz = welcome.UInt32; break;
                    case 3: skills.Add(ReadSkill(welcome.Message, skills.Count)); break;
                    case 4: SyncMode = welcome.Text; break;
                    case 5: movement = welcome.UInt32; break;
                    case 6: QuantumM = welcome.Float; break;
                    case 7: welcome.AddTo(tolerances, WireReader.Fixed32); break;
                    case 8: welcome.AddTo(turnSteps); break;
                    case 10: sceneNames.Add(welcome.Text); break;
                    case 11: properties.Add(ReadProperty(welcome.Message)); break;
                    case 12: statuses.Add(ReadStatus(welcome.Message)); break;
                    case 14: Features = (Features)welcome.UInt32; break;
                }
            TolerancesM = tolerances.ConvertAll(FloatBits.ToFloat);
            if (TickHz == 0 || !(QuantumM > 0) || movement > FullInScene || turnSteps.Count < 3 ||
                turnSteps.Exists(step => step > MaxTurnStep))
                throw new InvalidDataException("a welcome that doesn't say how to decode movement");
        }

        public uint TickHz { get; }
        public string SyncMode { get; } = "";

        /// <summary>Those asked for that this server gives.</summary>
        public Features Features { get; }

        /// <summary>Positions at whole ticks are multiples of this.</summary>
        public float QuantumM { get; }

        /// <summary>How far off a position may be, at levels 1 to 3.</summary>
        public IReadOnlyList<float> TolerancesM { get; }
        public IReadOnlyList<Skill> Skills => skills;
        public IReadOnlyList<Property> Properties => properties;
        public IReadOnlyList<Status> Statuses => statuses;

        /// <summary>Only for spectators.</summary>
        public IReadOnlyList<string> SceneNames => sceneNames;

        internal bool Extrapolates => movement == Extrapolated;
        internal bool HasFullStates => movement >= FullInView;

        /// <summary>Null for a name that the game doesn't have, as is FindProperty().</summary>
        public Skill FindSkill(string name) => skills.Find(skill => skill.Name == name);
        public Property FindProperty(string name) => properties.Find(property => property.Name == name);

        internal uint TurnStep(int level) => turnSteps[System.Math.Min(level, 3) - 1];

        internal void ReadOwnSkills(WireReader own)
        {
            var ids = new List<uint>();
            while (own.Next())
                if (own.Number == 1) own.AddTo(ids);
            foreach (Skill skill in skills) skill.IsOwn = ids.Contains((uint)skill.Id);
        }

        internal void ReadCooldowns(WireReader cooldowns, uint tick)
        {
            List<uint> ids = new List<uint>(), ticksLeft = new List<uint>();
            while (cooldowns.Next())
                if (cooldowns.Number == 1 || cooldowns.Number == 2)
                    cooldowns.AddTo(cooldowns.Number == 1 ? ids : ticksLeft);
            foreach (Skill skill in skills)
            {
                int place = ids.IndexOf((uint)skill.Id);
                skill.ReadyTick = place >= 0 && place < ticksLeft.Count ? tick + ticksLeft[place] : 0;
            }
        }

        static Skill ReadSkill(WireReader row, int id)
        {
            var skill = new Skill { Id = id };
            while (row.Next())
                switch (row.Number)
                {
                    case 1: skill.Name = row.Text; break;
                    case 2: skill.Shape = (Shape)row.UInt32; break;
                    case 3: skill.RangeM = row.Float; break;
                    case 4: skill.RadiusM = row.Float; break;
                    case 5: skill.AngleDeg = row.Float; break;
                    case 6: skill.WindupMs = row.UInt32; break;
                    case 7: skill.CooldownMs = row.UInt32; break;
                    case 8: skill.Damage = row.UInt32; break;
                    case 9: skill.Heal = row.UInt32; break;
                    case 10: skill.WidthM = row.Float; break;
                    case 11: skill.ProjectileSpeedMPerS = row.Float; break;
                    case 12: skill.LingerMs = row.UInt32; break;
                    case 13: skill.PulseMs = row.UInt32; break;
                    case 14: skill.Status = row.Text; break;
                    case 15: skill.Resource = row.Text; break;
                    case 16: skill.Cost = row.Double; break;
                    case 17: skill.NeedsSight = row.Bool; break;
                }
            return skill;
        }

        static Property ReadProperty(WireReader row)
        {
            var property = new Property();
            var initial = new Value { Text = "" };
            while (row.Next())
                switch (row.Number)
                {
                    case 1: property.Name = row.Text; break;
                    case 2: initial.Type = (PropertyType)row.UInt32; break;
                    case 3: property.Audience = (Audience)row.UInt32; break;
                    case 4: initial.Number = row.Double; break;
                    case 5: initial.Text = row.Text; break;
                    case 6: property.Max = row.Double; break;
                    case 7: property.RegenPerS = row.Double; break;
                }
            property.Default = initial;
            return property;
        }

        static Status ReadStatus(WireReader row)
        {
            var status = new Status();
            while (row.Next())
                switch (row.Number)
                {
                    case 1: status.Name = row.Text; break;
                    case 2: status.Side = (StatusSide)row.UInt32; break;
                    case 3: status.DurationMs = row.UInt32; break;
                    case 4: status.PulseMs = row.UInt32; break;
                    case 5: status.Damage = row.UInt32; break;
                    case 6: status.Heal = row.UInt32; break;
                    case 7: status.SpeedPercent = row.UInt32; break;
                    case 8: status.Stun = row.Bool; break;
                    case 9: status.Stealth = row.Bool; break;
                }
            return status;
        }
    }
}
