using System;
using System.Collections.Generic;
using System.Net.Sockets;
using System.Threading.Tasks;

namespace Sightline
{
    /// <summary>Carries a Client's bytes over TCP without ever blocking, for a game's main loop.</summary>
    public sealed class TcpConnection : IDisposable
    {
        const int MaxUnsentBytes = 1 << 20;

        readonly Socket socket = new Socket(SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
        readonly byte[] received = new byte[1 << 16];
        readonly List<byte> unsent = new List<byte>();
        readonly Task connecting;

        public TcpConnection(string host, int port, Client client)
        {
            Client = client;
            connecting = Task.Run(() =>
            {
                socket.Connect(host, port);
                socket.Blocking = false;
            });
        }

        public Client Client { get; }

        /// <summary>Null while it is open, and then why it ended.</summary>
        public string EndCause { get; private set; }

        /// <summary>Reads, updates the client and writes. False once the connection has ended.</summary>
        public bool Pump(double nowMs)
        {
            if (connecting.IsFaulted) End(connecting.Exception.GetBaseException().Message);
            if (EndCause == null && connecting.IsCompleted) Read(nowMs);
            if (EndCause == null && connecting.IsCompleted) Write(nowMs);
            return EndCause == null;
        }

        public void Dispose() => End("the client closed the connection");

        void Read(double nowMs)
        {
            while (EndCause == null)
            {
                int size = socket.Receive(received, 0, received.Length, SocketFlags.None, out SocketError error);
                if (error == SocketError.WouldBlock) return;
                if (size <= 0) End("the connection was lost");
                else if (!Client.Receive(received, 0, size, nowMs)) End(Client.Error);
                else if (Client.Bye != null) End($"the server ended it for reason {Client.Bye.Reason}: {Client.Bye.Detail}");
            }
        }

        // A failed write is left for the next read to find, since the server's reason may be waiting.
        void Write(double nowMs)
        {
            Client.Update(nowMs);
            byte[] output = Client.TakeOutput();
            if (output != null) unsent.AddRange(output);
            if (unsent.Count == 0) return;
            int sent = socket.Send(unsent.ToArray(), 0, unsent.Count, SocketFlags.None, out SocketError error);
            if (error == SocketError.Success) unsent.RemoveRange(0, sent);
            if (unsent.Count > MaxUnsentBytes) End("the server has stopped reading");
        }

        void End(string cause)
        {
            EndCause = EndCause ?? cause;
            socket.Close();
        }
    }
}
