using System;
using System.Collections.Generic;
using System.IO;

namespace Sightline
{
    /// <summary>
    /// One connection's client, with no I/O and no clock. Each frame: Receive() what the socket gave,
    /// Steer() and other intents, Update(), send TakeOutput(), then PollEvent() until it gives null.
    /// <c>nowMs</c> is any clock that never goes back. One thread at a time may use it.
    /// </summary>
    public sealed partial class Client
    {
        const int MaxFrameBytes = 16 << 20, MaxLengthBytes = 5, MaxQueuedEvents = 1 << 20;
        const double JitterTicks = 0.3; // a tick is drawn this long after its frame is due, in case that is late
        const float JumpM = 15; // further than this in one tick is a teleport, and is drawn as one

        static readonly Entity[] NoEntities = new Entity[0];

        readonly Queue<ClientEvent> events = new Queue<ClientEvent>();
        readonly MemoryStream input = new MemoryStream();

        // These come with the welcome.
        Table table;
        Clock clock;
        Predictor predictor;

        /// <summary>Each of these is null until the server has sent it.</summary>
        public Welcome Welcome { get; private set; }
        public Scene Scene { get; private set; }
        public View View { get; private set; }
        public ByeEvent Bye { get; private set; }
        public RedirectEvent Redirect { get; private set; }

        /// <summary>Null, or how the server broke the protocol. Nothing more is read after that.</summary>
        public string Error { get; private set; }

        /// <summary>Of the last frame.</summary>
        public uint Tick { get; private set; }

        /// <summary>The server is holding something back.</summary>
        public bool IsBehind { get; private set; }
        public Stats Stats { get; } = new Stats();

        /// <summary>The player's own entity is among them.</summary>
        public IReadOnlyList<Entity> Entities => (IReadOnlyList<Entity>)table?.Entities ?? NoEntities;
        public Entity Own => Scene == null ? null : Find(Scene.OwnId);

        /// <summary>
        /// Where to draw a player that steers, as of the last Steer() or Update(). Until the server has
        /// acknowledged anything, it is the own entity's pose at the last tick.
        /// </summary>
        public Pose PredictedPose => predictor != null && predictor.HasAck ? predictor.Pose
            : Own != null ? PoseAtTick(Own, Tick) : default(Pose);

        public Entity Find(uint id) => table?.Find(id);

        /// <summary>Null when the entity is outside the property's audience, or either is null.</summary>
        public Value? ValueOf(Entity entity, Property property)
        {
            if (entity == null || property == null || !(entity == Own || Values.LevelTells(entity, property)))
                return null;
            return entity.Values != null && entity.Values.TryGetValue(property, out Value held) ? held : property.Default;
        }

        /// <summary>Takes the stream in pieces of any size. False once Error is set: hang up then.</summary>
        public bool Receive(byte[] bytes, int offset, int count, double nowMs)
        {
            if (Error != null) return false;
            input.Write(bytes, offset, count);
            byte[] data = input.GetBuffer();
            int at = 0, end = (int)input.Length;
            try
            {
                for (WireReader frame; (frame = TakeFrame(data, at, end)).IsPresent; at = frame.End)
                    ApplyFrame(frame, nowMs);
            }
            catch (InvalidDataException violation)
            {
                Error = $"tick {Tick}: {violation.Message}";
            }
            if (at > 0) Buffer.BlockCopy(data, at, data, 0, end - at);
            input.SetLength(end - at);
            return Error == null;
        }

        /// <summary>Writes the moves and pings that are due. Call it each frame, and at least once a tick.</summary>
        public void Update(double nowMs)
        {
            if (Welcome == null || Bye != null || Redirect != null) return;
            predictor.RunUntil(nowMs);
            WireWriter ping = clock.PingIfDue(nowMs);
            if (ping != null) Send(BodyPing, ping);
        }

        /// <summary>Null when there is none.</summary>
        public ClientEvent PollEvent() => events.Count > 0 ? events.Dequeue() : null;

        /// <summary>What the server's clock reads now, in ticks and their fractions.</summary>
        public double ServerTick(double nowMs) => clock?.ArrivingTick(nowMs + Stats.RttMs / 2) ?? 0;

        /// <summary>Where the protocol puts an entity at a whole tick, with no smoothing.</summary>
        public Pose PoseAtTick(Entity entity, uint tick)
        {
            if (Welcome.HasFullStates) return entity.Movement.Full;
            Baseline baseline = entity.Movement.Baseline;
            Point at = PositionAt(entity.Movement, tick);
            return new Pose
            {
                X = at.X,
                Y = at.Y,
                HeadingDeg = Direction.ToDegrees(baseline.Facing),
                SpeedMPerS = baseline.IsAtRest(tick) ? 0 : baseline.Speed / 256f * Welcome.QuantumM * Welcome.TickHz,
            };
        }

        /// <summary>Where to draw an entity: between two ticks that are both known, so 1.3 ticks behind the frames.</summary>
        public Pose PoseAt(Entity entity, double nowMs)
        {
            double time = Math.Max(1, Math.Min(clock.ArrivingTick(nowMs) - JitterTicks, uint.MaxValue));
            uint tick = (uint)time;
            Pose pose = PoseAtTick(entity, tick);
            if (entity.DrawnTick != tick)
            {
                bool followsOn = entity.DrawnTick > 0 && entity.DrawnTick == tick - 1;
                Point from = followsOn ? entity.DrawnTo : PositionAt(entity.Movement, tick - 1);
                entity.DrawnTo = new Point(pose.X, pose.Y);
                bool jumps = Math.Pow(pose.X - from.X, 2) + Math.Pow(pose.Y - from.Y, 2) > JumpM * JumpM;
                entity.DrawnFrom = jumps ? entity.DrawnTo : from;
                entity.DrawnTick = tick;
            }
            float share = (float)(time - tick);
            pose.X = entity.DrawnFrom.X + (entity.DrawnTo.X - entity.DrawnFrom.X) * share;
            pose.Y = entity.DrawnFrom.Y + (entity.DrawnTo.Y - entity.DrawnFrom.Y) * share;
            return pose;
        }

        /// <summary>A client for the next connection, which takes over the events not yet polled.</summary>
        internal Client Successor(Login login, RedirectEvent redirect)
        {
            var next = new Client(login, redirect);
            while (events.Count > 0) next.events.Enqueue(events.Dequeue());
            return next;
        }

        // Absent while the frame is still on its way.
        static WireReader TakeFrame(byte[] data, int start, int end)
        {
            long length = 0;
            for (int at = start; at < end; at++)
            {
                length |= (long)(data[at] & 0x7f) << (7 * (at - start));
                if (length > MaxFrameBytes || at - start == MaxLengthBytes)
                    throw new InvalidDataException("the server sent a frame over the size limit");
                if (data[at] < 0x80)
                    return length < end - at ? new WireReader(data, at + 1, at + 1 + (int)length) : default(WireReader);
            }
            return default(WireReader);
        }

        Point PositionAt(Movement movement, uint tick)
        {
            if (Welcome.HasFullStates) return new Point(movement.Full.X, movement.Full.Y);
            IntPoint at = movement.Baseline.PositionAt(tick, Welcome.Extrapolates);
            return new Point(at.X * Welcome.QuantumM, at.Y * Welcome.QuantumM);
        }

        void Emit(ClientEvent happened)
        {
            if (happened == null) return;
            if (events.Count >= MaxQueuedEvents) throw new InvalidDataException("over a million events wait to be polled");
            happened.Tick = Tick;
            events.Enqueue(happened);
        }
    }
}
