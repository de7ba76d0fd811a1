// The plain data of the API. Numbers are those of the protocol's schemas, which may gain values.
using System;
using System.Collections.Generic;

namespace Sightline
{
    [Flags]
    public enum Features { None = 0, Skills = 1, Prediction = 2 }

    public enum EntityKind { Unknown, Player, Monster, Npc, Projectile, Area }

    public enum Scope { Near, Scene, World, Party, Guild, Friends, Whisper }

    public enum SocialAction { Invite, Accept, Leave, Found }

    public enum Shape { Single, Circle, Sector, Line }

    public enum PropertyType { Int, Float, Bool, Text }

    /// <summary>Who knows a property: its owner alone, or all at this level and nearer.</summary>
    public enum Audience { Owner, Near, Middle, Far }

    public enum StatusSide { Foes, Friends, Caster }

    /// <summary>Metres from the scene's top left corner.</summary>
    public struct Point
    {
        public float X, Y;

        public Point(float x, float y)
        {
            X = x;
            Y = y;
        }
    }

    /// <summary>Angles go from +x (0) toward +y (90).</summary>
    public struct Pose
    {
        public float X, Y, HeadingDeg, SpeedMPerS;
    }

    /// <summary>A property's value, or an argument of a request.</summary>
    public struct Value
    {
        public PropertyType Type;

        /// <summary>An int, which a double holds exactly; a float; or 0 or 1 for a bool.</summary>
        public double Number;
        public string Text;

        public static implicit operator Value(long integer) =>
            new Value { Type = PropertyType.Int, Number = integer };
        public static implicit operator Value(double number) =>
            new Value { Type = PropertyType.Float, Number = number };
        public static implicit operator Value(bool flag) =>
            new Value { Type = PropertyType.Bool, Number = flag ? 1 : 0 };
        public static implicit operator Value(string text) =>
            new Value { Type = PropertyType.Text, Text = text };
    }

    /// <summary>Give a name and a key, or a token, or <c>Spectator</c>.</summary>
    public sealed class Login
    {
        public string Name;

        /// <summary>16 to 64 random bytes, which you keep for the next login.</summary>
        public byte[] Key;
        public string Token;
        public bool Spectator;
        public Features Features = Features.Skills | Features.Prediction;
    }

    public sealed class Skill
    {
        public int Id { get; internal set; }
        public string Name { get; internal set; } = "";
        public Shape Shape { get; internal set; }
        public float RangeM { get; internal set; }
        public float RadiusM { get; internal set; }
        public float AngleDeg { get; internal set; }
        public float WidthM { get; internal set; }
        public float ProjectileSpeedMPerS { get; internal set; }
        public uint WindupMs { get; internal set; }
        public uint CooldownMs { get; internal set; }
        public uint LingerMs { get; internal set; }
        public uint PulseMs { get; internal set; }
        public uint Damage { get; internal set; }
        public uint Heal { get; internal set; }

        /// <summary>The name of the status that it gives, or "".</summary>
        public string Status { get; internal set; } = "";

        /// <summary>The name of the property that <c>Cost</c> is taken from, or "".</summary>
        public string Resource { get; internal set; } = "";
        public double Cost { get; internal set; }
        public bool NeedsSight { get; internal set; }

        /// <summary>The player may cast it. Always true without <c>Features.Skills</c>.</summary>
        public bool IsOwn { get; internal set; } = true;
        public uint ReadyTick { get; internal set; }
    }

    public sealed class Property
    {
        public string Name { get; internal set; } = "";
        public Value Default { get; internal set; }
        public Audience Audience { get; internal set; }

        /// <summary>0 for none.</summary>
        public double Max { get; internal set; }
        public double RegenPerS { get; internal set; }
    }

    public sealed class Status
    {
        public string Name { get; internal set; } = "";
        public StatusSide Side { get; internal set; }
        public uint DurationMs { get; internal set; }
        public uint PulseMs { get; internal set; }
        public uint Damage { get; internal set; }
        public uint Heal { get; internal set; }
        public uint SpeedPercent { get; internal set; }
        public bool Stun { get; internal set; }
        public bool Stealth { get; internal set; }
    }

    public struct ActiveStatus
    {
        public Status Status;

        /// <summary>0 for no set end.</summary>
        public uint EndTick;
    }

    public sealed class Scene
    {
        public string Name { get; internal set; } = "";
        public float WidthM { get; internal set; }
        public float HeightM { get; internal set; }

        /// <summary>0 for a spectator.</summary>
        public uint OwnId { get; internal set; }
        public uint Index { get; internal set; }

        /// <summary>Tells the copies of an instanced scene apart.</summary>
        public uint Instance { get; internal set; }
    }

    /// <summary>How far the player sees, or the player whom a spectator has in focus.</summary>
    public sealed class View
    {
        public uint EntityId { get; internal set; }
        public IReadOnlyList<float> RadiiM { get; internal set; }
        public float MarginM { get; internal set; }
        public IReadOnlyList<uint> ObserverIds { get; internal set; }
    }

    /// <summary>What a farther level doesn't tell keeps the value that it last had.</summary>
    public sealed class Entity
    {
        static readonly ActiveStatus[] NoStatuses = new ActiveStatus[0];

        public uint Id { get; internal set; }
        public EntityKind Kind { get; internal set; }

        /// <summary>1 is nearest, 3 farthest, and 4 what a spectator's focus doesn't see.</summary>
        public int Level { get; internal set; }

        /// <summary>From level 2, and null until then.</summary>
        public string Name { get; internal set; }

        /// <summary>From level 2. Of a projectile or an area, its skill.</summary>
        public uint Look { get; internal set; }
        public uint Hp { get; internal set; }
        public uint MaxHp { get; internal set; }

        /// <summary>Known at level 1, like health.</summary>
        public IReadOnlyList<ActiveStatus> Statuses => HeldStatuses ?? NoStatuses;

        internal Movement Movement;
        internal uint DrawnTick;
        internal Point DrawnFrom, DrawnTo;
        internal Dictionary<Property, Value> Values;
        internal ActiveStatus[] HeldStatuses;
    }

    public sealed class Stats
    {
        public ulong DigestsChecked { get; internal set; }
        public ulong Acks { get; internal set; }

        /// <summary>Acknowledgements that moved the player by over 1 cm.</summary>
        public ulong Mispredictions { get; internal set; }

        /// <summary>Smoothed, and 0 until the first reply to a ping.</summary>
        public double RttMs { get; internal set; }
    }
}
