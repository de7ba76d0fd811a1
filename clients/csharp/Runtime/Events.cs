// What Client.PollEvent() gives. Later versions add classes, so ignore any that you don't know.
// An id may be of an entity that has left, or was never seen.
namespace Sightline
{
    public abstract class ClientEvent
    {
        public uint Tick;
    }

    public sealed class WelcomeEvent : ClientEvent { }

    /// <summary>The server is ending the connection, for a Reason of session.proto.</summary>
    public sealed class ByeEvent : ClientEvent
    {
        public uint Reason;
        public string Detail = "";
    }

    /// <summary>
    /// The player is on another node. It comes in place of a bye, after every entity has left.
    /// TcpConnection follows it. Otherwise connect there, with a new Client made from this event.
    /// </summary>
    public sealed class RedirectEvent : ClientEvent
    {
        /// <summary>HOST:PORT, with an IPv6 host in brackets.</summary>
        public string GameAddress = "", WebAddress = "";
        public byte[] Ticket;
    }

    /// <summary>Comes after every entity of the old scene has left.</summary>
    public sealed class SceneEvent : ClientEvent
    {
        public Scene Scene;
    }

    public sealed class ViewEvent : ClientEvent { }

    /// <summary>The player's own skills or cooldowns changed.</summary>
    public sealed class SkillsEvent : ClientEvent { }

    /// <summary>These come for the player's own entity too.</summary>
    public abstract class EntityEvent : ClientEvent
    {
        public Entity Entity;
    }

    public sealed class EnterEvent : EntityEvent { }

    public sealed class LeaveEvent : EntityEvent { }

    public sealed class LevelEvent : EntityEvent { }

    public sealed class StatusesEvent : EntityEvent { }

    public sealed class PropertyEvent : EntityEvent
    {
        public Property Property;
    }

    public sealed class CastEvent : ClientEvent
    {
        public uint CasterId, SkillId, TargetId;
        public Point Aim;
    }

    public sealed class HealthEvent : ClientEvent
    {
        public bool IsHeal;
        public uint SubjectId, SourceId, Amount, HpLeft;
    }

    public enum DisplaceCause { Teleport, Pull, Push, Respawn }

    public sealed class DisplaceEvent : ClientEvent
    {
        public uint SubjectId;
        public DisplaceCause Cause;
        public Point To;
    }

    public sealed class DeathEvent : ClientEvent
    {
        public uint SubjectId, KillerId;
    }

    public sealed class ChatEvent : ClientEvent
    {
        public uint SpeakerId;
        public Scope Scope;
        public string SpeakerName = "", Text = "";
    }

    /// <summary>A game's own broadcast.</summary>
    public sealed class CallEvent : ClientEvent
    {
        public uint CallerId;
        public string Name = "";
        public byte[] Payload = new byte[0];
    }

    /// <summary>A Refusal.Cause of game.proto, and the number of the refused Intent's field.</summary>
    public sealed class RefusalEvent : ClientEvent
    {
        public uint Cause, Action, SkillId;
        public string Name = "", Detail = "";
    }

    public enum SocialChange { Invited, Joined, Left, Member }

    public sealed class SocialEvent : ClientEvent
    {
        public SocialChange Change;
        public Scope Group;
        public string PlayerName = "", GuildName = "";
    }

    /// <summary>The player's own combat that was too much to send message by message.</summary>
    public sealed class CombatSummaryEvent : ClientEvent
    {
        public uint MessageCount, KillCount;
        public ulong DamageTaken, DamageDealt, HealingTaken, HealingGiven;
    }
}
