using System;
using System.Collections.Generic;
using System.Net.Sockets;
using System.Threading.Tasks;

namespace Sightline
{
    /// <summary>
    /// Logs a Client in over TCP and carries its bytes, without ever blocking a game's main loop. It
    /// follows redirects, and goes back to its first address when one fails.
    /// </summary>
    public sealed class TcpConnection : IDisposable
    {
        const int MaxUnsentBytes = 1 << 20, PieceBytes = 1024, MaxRedirects = 8;

        readonly byte[] received = new byte[1 << 16];
        readonly List<byte> unsent = new List<byte>();
        readonly string firstHost;
        readonly int firstPort;
        readonly Login login;
        Socket socket;
        Task connecting;
        int redirectCount; // since the last welcome
        bool isRedirected;

        public TcpConnection(string host, int port, Login login)
        {
            firstHost = host;
            firstPort = port;
            this.login = login;
            Connect(host, port, new Client(login));
        }

        /// <summary>A redirect replaces it, so read it again after each Pump().</summary>
        public Client Client { get; private set; }

        /// <summary>Null while it is open, and then why it ended.</summary>
        public string EndCause { get; private set; }

        /// <summary>Reads, updates the client and writes. False once the connection has ended.</summary>
        public bool Pump(double nowMs)
        {
            if (EndCause != null || !connecting.IsCompleted) return EndCause == null;
            string cause = connecting.Exception?.GetBaseException().Message ?? Read(nowMs) ?? Write(nowMs);
            if (Client.Welcome != null)
            {
                redirectCount = 0;
                isRedirected = false;
            }
            if (cause != null && !TryElsewhere()) End(cause);
            return EndCause == null;
        }

        public void Dispose() => End("the client closed the connection");

        void Connect(string host, int port, Client client)
        {
            socket?.Close();
            unsent.Clear();
            Client = client;
            Socket opened = socket = new Socket(SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
            connecting = Task.Run(() =>
            {
                opened.Connect(host, port);
                opened.Blocking = false;
            });
        }

        bool TryElsewhere()
        {
            RedirectEvent redirect = Client.Redirect;
            if (redirect != null ? ++redirectCount > MaxRedirects : !isRedirected) return false;
            Uri node = null;
            isRedirected = redirect != null && Uri.TryCreate("tcp://" + redirect.GameAddress, UriKind.Absolute, out node);
            if (isRedirected) Connect(node.DnsSafeHost, node.Port, Client.Successor(login, redirect));
            else Connect(firstHost, firstPort, Client.Successor(login, null));
            return true;
        }

        // Each of these two gives null, or why the connection has ended.
        string Read(double nowMs)
        {
            while (true)
            {
                int size = socket.Receive(received, 0, received.Length, SocketFlags.None, out SocketError error);
                if (error == SocketError.WouldBlock) return null;
                if (size <= 0) return "the connection was lost";
                if (!Client.Receive(received, 0, size, nowMs)) return Client.Error;
                if (Client.Redirect != null) return "there were too many redirects";
                if (Client.Bye != null) return $"the server ended it for reason {Client.Bye.Reason}: {Client.Bye.Detail}";
            }
        }

        // A failed write is left for the next read to find, since the server's reason may be waiting.
        string Write(double nowMs)
        {
            Client.Update(nowMs);
            byte[] output = Client.TakeOutput();
            if (output != null) unsent.AddRange(output);
            // Mono's Send() spins until all is sent, so it gets only what a writable socket is sure to take.
            while (unsent.Count > 0 && socket.Poll(0, SelectMode.SelectWrite))
            {
                byte[] piece = unsent.GetRange(0, Math.Min(unsent.Count, PieceBytes)).ToArray();
                int sent = socket.Send(piece, 0, piece.Length, SocketFlags.None, out SocketError error);
                if (error != SocketError.Success || sent <= 0) break;
                unsent.RemoveRange(0, sent);
            }
            return unsent.Count > MaxUnsentBytes ? "the server has stopped reading" : null;
        }

        void End(string cause)
        {
            EndCause = EndCause ?? cause;
            socket.Close();
        }
    }
}
