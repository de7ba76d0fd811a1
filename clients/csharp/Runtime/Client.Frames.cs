// Applies a frame, part by part in the protocol's order.
using System;
using System.IO;

namespace Sightline
{
    public sealed partial class Client
    {
        // The fields of Frame.
        enum Part
        {
            Tick = 1, Changes, Messages, States, Digest, Scene, View, Behind, Values, OwnSkills, Cooldowns,
            Ack, Walls, CombatSummary, Pong, Welcome, Bye, Count,
        }

        readonly BitReader bits = new BitReader();

        // For each field of the frame at hand, the reader as it stood on its last value.
        readonly WireReader[] parts = new WireReader[(int)Part.Count];

        bool Has(Part part) => parts[(int)part].IsPresent;
        WireReader Body(Part part) => parts[(int)part].Message;

        void ApplyFrame(WireReader frame, double nowMs)
        {
            Array.Clear(parts, 0, parts.Length);
            for (WireReader field = frame; field.Next();)
                if (field.Number > 0 && field.Number < parts.Length) parts[field.Number] = field;

            if (Has(Part.Bye)) ApplyBye(Messages.ReadBye(Body(Part.Bye)));
            else if (Has(Part.Pong)) clock?.ReadPong(Body(Part.Pong), nowMs);
            else ApplyTick(frame, nowMs);
        }

        void ApplyBye(ClientEvent last)
        {
            Bye = last as ByeEvent;
            Redirect = last as RedirectEvent;
            if (Redirect != null) table?.Clear();
            Emit(last);
        }

        void ApplyTick(WireReader frame, double nowMs)
        {
            uint tick = parts[(int)Part.Tick].UInt32;
            if (tick <= Tick) throw new InvalidDataException($"a frame out of order, of tick {tick}");
            if (Has(Part.Welcome) == (Welcome != null)) throw new InvalidDataException("no welcome, or a second one");
            Tick = tick;
            IsBehind = parts[(int)Part.Behind].Bool;
            if (Has(Part.Welcome)) ApplyWelcome(nowMs);
            clock.NoteArrival(tick, nowMs);
            if (Has(Part.Scene)) ApplyScene();
            if (Has(Part.View))
            {
                View = Messages.ReadView(Body(Part.View));
                Emit(new ViewEvent());
            }
            ApplyEntities(frame);
            if (Has(Part.OwnSkills)) Welcome.ReadOwnSkills(Body(Part.OwnSkills));
            if (Has(Part.Cooldowns)) Welcome.ReadCooldowns(Body(Part.Cooldowns), tick);
            if (Has(Part.OwnSkills) || Has(Part.Cooldowns)) Emit(new SkillsEvent());
            if (Has(Part.Walls)) predictor.Ground.ReadWalls(Body(Part.Walls));
            if (Has(Part.Ack)) predictor.ReadAck(Body(Part.Ack), nowMs);
            if (Has(Part.Digest)) CheckDigest(parts[(int)Part.Digest].FixedUInt32);
        }

        void ApplyWelcome(double nowMs)
        {
            Welcome = new Welcome(Body(Part.Welcome));
            double tickMs = 1000.0 / Welcome.TickHz;
            table = new Table(Welcome, Emit);
            clock = new Clock(tickMs, Stats, Tick, nowMs);
            predictor = new Predictor(tickMs, Stats, move => SendIntent(Intent().Message(ActionMove, move)));
            Emit(new WelcomeEvent());
        }

        void ApplyScene()
        {
            table.Clear();
            Scene = Messages.ReadScene(Body(Part.Scene));
            predictor.EnterScene(Scene);
            Emit(new SceneEvent { Scene = Scene });
        }

        bool HasBits(Part part) => Has(part) && Body(part).At < Body(part).End;

        void ApplyEntities(WireReader frame)
        {
            if (HasBits(Part.Changes)) table.ReadEntersAndNearer(bits.Start(Body(Part.Changes)), Tick);
            while ((Has(Part.Messages) || Has(Part.States)) && frame.Next())
                if (frame.Number == (int)Part.Messages) Emit(Messages.ReadMessage(frame.Message));
                else if (frame.Number == (int)Part.States) ApplyFullState(frame.Message);
            if (Has(Part.CombatSummary)) Emit(Messages.ReadCombatSummary(Body(Part.CombatSummary)));
            if (HasBits(Part.Changes)) table.ReadStateAndFarther(bits, Tick);
            if (HasBits(Part.Values)) Values.Read(bits.Start(Body(Part.Values)), table, Welcome, Tick, Emit);
            table.ApplyLeaves();
        }

        void ApplyFullState(WireReader state)
        {
            Pose pose = Messages.ReadFullState(state, out uint id);
            Entity entity = table.Find(id);
            if (entity != null) entity.Movement.Full = pose;
        }

        void CheckDigest(uint expected)
        {
            Stats.DigestsChecked++;
            if (table.Digest() != expected)
                throw new InvalidDataException("the digest differs: a wrong entity, level or baseline is held");
        }
    }
}
