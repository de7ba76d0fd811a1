using System.Collections.Generic;

namespace Sightline
{
    /// <summary>Reads the protocol's small messages, field by field as the schemas number them.</summary>
    internal static class Messages
    {
        /// <summary>Null for a kind of Message that this version doesn't know.</summary>
        internal static ClientEvent ReadMessage(WireReader message)
        {
            while (message.Next())
                switch (message.Number)
                {
                    case 1: return ReadCast(message.Message);
                    case 2: case 3: return ReadHealth(message.Message, message.Number == 3);
                    case 4: return ReadDisplace(message.Message);
                    case 5: return ReadDeath(message.Message);
                    case 6: return ReadChat(message.Message);
                    case 7: return ReadCall(message.Message);
                    case 8: return ReadRefusal(message.Message);
                    case 9: return ReadSocial(message.Message);
                }
            return null;
        }

        internal static ClientEvent ReadBye(WireReader fields)
        {
            var bye = new ByeEvent();
            while (fields.Next())
                if (fields.Number == 1) bye.Reason = fields.UInt32;
                else if (fields.Number == 2) bye.Detail = fields.Text;
                else if (fields.Number == 3) return ReadRedirect(fields.Message);
            return bye;
        }

        internal static Scene ReadScene(WireReader fields)
        {
            var scene = new Scene();
            while (fields.Next())
                switch (fields.Number)
                {
                    case 1: scene.Name = fields.Text; break;
                    case 2: scene.WidthM = fields.Float; break;
                    case 3: scene.HeightM = fields.Float; break;
                    case 4: scene.OwnId = fields.UInt32; break;
                    case 5: scene.Index = fields.UInt32; break;
                    case 6: scene.Instance = fields.UInt32; break;
                }
            return scene;
        }

        internal static View ReadView(WireReader fields)
        {
            List<uint> radii = new List<uint>(), observers = new List<uint>();
            var view = new View { ObserverIds = observers };
            while (fields.Next())
                switch (fields.Number)
                {
                    case 1: view.EntityId = fields.UInt32; break;
                    case 2: fields.AddTo(radii, WireReader.Fixed32); break;
                    case 3: view.MarginM = fields.Float; break;
                    case 4: fields.AddTo(observers); break;
                }
            view.RadiiM = radii.ConvertAll(FloatBits.ToFloat);
            return view;
        }

        internal static Pose ReadFullState(WireReader fields, out uint id)
        {
            Pose pose = default(Pose);
            id = 0;
            while (fields.Next())
                switch (fields.Number)
                {
                    case 1: id = fields.UInt32; break;
                    case 2: pose.X = fields.Float; break;
                    case 3: pose.Y = fields.Float; break;
                    case 4: pose.HeadingDeg = fields.Float; break;
                    case 5: pose.SpeedMPerS = fields.Float; break;
                }
            return pose;
        }

        internal static CombatSummaryEvent ReadCombatSummary(WireReader fields)
        {
            var summary = new CombatSummaryEvent();
            while (fields.Next())
                switch (fields.Number)
                {
                    case 1: summary.MessageCount = fields.UInt32; break;
                    case 2: summary.DamageTaken = fields.UInt64; break;
                    case 3: summary.DamageDealt = fields.UInt64; break;
                    case 4: summary.HealingTaken = fields.UInt64; break;
                    case 5: summary.HealingGiven = fields.UInt64; break;
                    case 6: summary.KillCount = fields.UInt32; break;
                }
            return summary;
        }

        static RedirectEvent ReadRedirect(WireReader fields)
        {
            var redirect = new RedirectEvent();
            while (fields.Next())
                if (fields.Number == 1) redirect.GameAddress = fields.Text;
                else if (fields.Number == 2) redirect.WebAddress = fields.Text;
                else if (fields.Number == 3) redirect.Ticket = fields.CopyBytes();
            return redirect;
        }

        static Point ReadPoint(WireReader fields)
        {
            Point point = default(Point);
            while (fields.Next())
                if (fields.Number == 1) point.X = fields.Float;
                else if (fields.Number == 2) point.Y = fields.Float;
            return point;
        }

        static CastEvent ReadCast(WireReader fields)
        {
            var cast = new CastEvent();
            while (fields.Next())
                switch (fields.Number)
                {
                    case 1: cast.CasterId = fields.UInt32; break;
                    case 2: cast.SkillId = fields.UInt32; break;
                    case 3: cast.TargetId = fields.UInt32; break;
                    case 4: cast.Aim = ReadPoint(fields.Message); break;
                }
            return cast;
        }

        static HealthEvent ReadHealth(WireReader fields, bool isHeal)
        {
            var change = new HealthEvent { IsHeal = isHeal };
            while (fields.Next())
                switch (fields.Number)
                {
                    case 1: change.SubjectId = fields.UInt32; break;
                    case 2: change.SourceId = fields.UInt32; break;
                    case 3: change.Amount = fields.UInt32; break;
                    case 4: change.HpLeft = fields.UInt32; break;
                }
            return change;
        }

        static DisplaceEvent ReadDisplace(WireReader fields)
        {
            var displace = new DisplaceEvent();
            while (fields.Next())
                if (fields.Number == 1) displace.SubjectId = fields.UInt32;
                else if (fields.Number == 2) displace.Cause = (DisplaceCause)fields.UInt32;
                else if (fields.Number == 3) displace.To = ReadPoint(fields.Message);
            return displace;
        }

        static DeathEvent ReadDeath(WireReader fields)
        {
            var death = new DeathEvent();
            while (fields.Next())
                if (fields.Number == 1) death.SubjectId = fields.UInt32;
                else if (fields.Number == 2) death.KillerId = fields.UInt32;
            return death;
        }

        static ChatEvent ReadChat(WireReader fields)
        {
            var chat = new ChatEvent();
            while (fields.Next())
                switch (fields.Number)
                {
                    case 1: chat.SpeakerId = fields.UInt32; break;
                    case 2: chat.SpeakerName = fields.Text; break;
                    case 3: chat.Scope = (Scope)fields.UInt32; break;
                    case 4: chat.Text = fields.Text; break;
                }
            return chat;
        }

        static CallEvent ReadCall(WireReader fields)
        {
            var call = new CallEvent();
            while (fields.Next())
                if (fields.Number == 1) call.CallerId = fields.UInt32;
                else if (fields.Number == 2) call.Name = fields.Text;
                else if (fields.Number == 3) call.Payload = fields.CopyBytes();
            return call;
        }

        static RefusalEvent ReadRefusal(WireReader fields)
        {
            var refusal = new RefusalEvent();
            while (fields.Next())
                switch (fields.Number)
                {
                    case 1: refusal.Cause = fields.UInt32; break;
                    case 2: refusal.SkillId = fields.UInt32; break;
                    case 3: refusal.Action = fields.UInt32; break;
                    case 4: refusal.Name = fields.Text; break;
                    case 5: refusal.Detail = fields.Text; break;
                }
            return refusal;
        }

        static SocialEvent ReadSocial(WireReader fields)
        {
            var notice = new SocialEvent();
            while (fields.Next())
                switch (fields.Number)
                {
                    case 1: notice.Change = (SocialChange)fields.UInt32; break;
                    case 2: notice.Group = (Scope)fields.UInt32; break;
                    case 3: notice.PlayerName = fields.Text; break;
                    case 4: notice.GuildName = fields.Text; break;
                }
            return notice;
        }
    }
}
