// What a client sends. NaN, a control character other than a tab or line break, or over 8,000 bytes
// in all throws ArgumentException and writes nothing. Steer() takes a NaN direction as standing.
using System;

namespace Sightline
{
    public sealed partial class Client
    {
        const int ProtocolVersion = 1, MaxMessageBytes = 8000, MaxOutputBytes = 1 << 20, MaxRequestArguments = 16;

        // The fields of ClientMessage, and of Intent.
        const int BodyLogin = 1, BodyIntent = 2, BodyPing = 3, BodyWatch = 4;
        const int ActionWalkTo = 1, ActionWalk = 2, ActionStop = 3, ActionFace = 4, ActionCast = 5, ActionSay = 6,
            ActionTalkTo = 7, ActionSocial = 8, ActionMove = 9, ActionRequest = 10;

        readonly WireWriter output = new WireWriter();

        /// <summary>The login is the first output. Each connection needs a new client.</summary>
        public Client(Login login, RedirectEvent redirect = null)
        {
            Send(BodyLogin, new WireWriter().Varint(1, ProtocolVersion).Text(2, login.Name).Blob(3, login.Key)
                .Varint(4, login.Spectator ? 1UL : 0UL).Text(5, login.Token).Varint(6, (ulong)login.Features)
                .Blob(7, redirect?.Ticket));
        }

        /// <summary>The bytes to send, or null when there are none.</summary>
        public byte[] TakeOutput()
        {
            byte[] bytes = output.Bytes.Count > 0 ? output.Bytes.ToArray() : null;
            output.Bytes.Clear();
            return bytes;
        }

        /// <summary>Walks from now on, with a throttle from 0 (stand) to 1. Needs Features.Prediction.</summary>
        public void Steer(float directionDeg, float throttle, float facingDeg, double nowMs)
        {
            predictor?.RunUntil(nowMs);
            predictor?.Steer(directionDeg, throttle, facingDeg);
        }

        /// <summary>
        /// For a game with its own fixed step, in place of steering: sends one move, and takes it. Angles
        /// are 65,536ths of a turn, and the throttle is from 0 to 256. False before the first
        /// acknowledgement, and while 64 moves wait for theirs.
        /// </summary>
        public bool Move(ushort direction, int throttle, ushort facing)
        {
            if (throttle < 0 || throttle > Ground.FullThrottle) throw new ArgumentOutOfRangeException(nameof(throttle));
            return predictor != null && predictor.Send(direction, throttle, facing);
        }

        /// <summary>These four have the server move the player, and end any steering.</summary>
        public void WalkTo(Point point) => SendWalk(Intent().Message(ActionWalkTo, Encode(point)));
        public void Walk(float directionDeg) => SendWalk(Intent().Float(ActionWalk, directionDeg));
        public void Stop() => SendWalk(Intent().Message(ActionStop, new WireWriter()));
        public void Face(float facingDeg) => SendWalk(Intent().Float(ActionFace, facingDeg));

        public void TalkTo(uint npcId) => SendIntent(Intent().Varint(ActionTalkTo, npcId));

        /// <summary>With no target it goes around the caster, or along its facing.</summary>
        public void Cast(Skill skill, uint targetId = 0)
        {
            WireWriter cast = new WireWriter().Varint(1, (ulong)skill.Id);
            SendIntent(Intent().Message(ActionCast, targetId == 0 ? cast : cast.Varint(2, targetId)));
        }

        public void CastAt(Skill skill, Point point) =>
            SendIntent(Intent().Message(ActionCast, new WireWriter().Varint(1, (ulong)skill.Id).Message(3, Encode(point))));

        /// <summary>The server refuses over 512 bytes. The name is for a whisper.</summary>
        public void Say(Scope scope, string text, string toName = null) =>
            SendIntent(Intent().Message(ActionSay, new WireWriter().Varint(1, (ulong)scope).Text(2, text).Text(3, toName)));

        public void Social(SocialAction action, Scope group, string name = null) => SendIntent(Intent()
            .Message(ActionSocial, new WireWriter().Varint(1, (ulong)action).Varint(2, (ulong)group).Text(3, name)));

        /// <summary>Something of the game's own, which a script handles: <c>Request("buy", 2, "potion")</c>.</summary>
        public void Request(string name, params Value[] arguments)
        {
            if (arguments.Length > MaxRequestArguments) throw new ArgumentException("A request has at most 16 arguments.");
            WireWriter request = new WireWriter().Text(1, name);
            foreach (Value argument in arguments) request.Message(2, Encode(argument));
            SendIntent(Intent().Message(ActionRequest, request));
        }

        /// <summary>For a spectator. The focus is a player, or 0.</summary>
        public void Watch(uint sceneIndex, uint focusId = 0) =>
            Send(BodyWatch, new WireWriter().Varint(1, sceneIndex).Varint(2, focusId));

        static WireWriter Intent() => new WireWriter();
        static WireWriter Encode(Point point) => new WireWriter().Float(1, point.X).Float(2, point.Y);

        static WireWriter Encode(Value value)
        {
            var writer = new WireWriter();
            if (value.Type == PropertyType.Float) return writer.Double(2, value.Number);
            if (value.Type == PropertyType.Bool) return writer.Varint(3, value.Number != 0 ? 1UL : 0UL);
            if (value.Type == PropertyType.Text) return writer.Text(4, value.Text ?? "");
            if (!(Math.Abs(value.Number) <= 1L << 53)) throw new ArgumentException("An int must be within 2^53 of 0.");
            long integer = (long)value.Number;
            return writer.Varint(1, (ulong)(integer < 0 ? -2 * integer - 1 : 2 * integer));
        }

        void SendWalk(WireWriter intent)
        {
            predictor?.EndSteering();
            SendIntent(intent);
        }

        void SendIntent(WireWriter intent) => Send(BodyIntent, intent);

        void Send(int body, WireWriter fields)
        {
            WireWriter message = new WireWriter().Message(body, fields);
            if (message.Bytes.Count > MaxMessageBytes) throw new ArgumentException("A message is at most 8,000 bytes.");
            if (output.Bytes.Count > MaxOutputBytes) throw new InvalidOperationException("1 MiB waits for TakeOutput().");
            output.Sized(message.Bytes);
        }
    }
}
