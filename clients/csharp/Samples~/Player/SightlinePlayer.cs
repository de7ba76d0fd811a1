using System;
using System.Collections.Generic;
using System.Security.Cryptography;
using Sightline;
using UnityEngine;

/// <summary>
/// Put this on an empty object. It logs in, steers with the arrow keys, casts on Space, and shows each
/// entity as a capsule. The scene's x is Unity's x, and its y, which runs down the map, is Unity's -z.
/// </summary>
public sealed class SightlinePlayer : MonoBehaviour
{
    public string Host = "127.0.0.1";
    public int Port = 7777;
    public string PlayerName = "ann";
    public string SkillName = "whirl";

    readonly Dictionary<Entity, GameObject> shown = new Dictionary<Entity, GameObject>();
    readonly System.Diagnostics.Stopwatch clock = System.Diagnostics.Stopwatch.StartNew();
    TcpConnection connection;
    float facingDeg;

    void OnEnable()
    {
        connection = new TcpConnection(Host, Port, new Login { Name = PlayerName, Key = LoadKey() });
    }

    void OnDisable()
    {
        connection.Dispose();
        foreach (GameObject body in shown.Values) Destroy(body);
        shown.Clear();
    }

    void Update()
    {
        double nowMs = clock.Elapsed.TotalMilliseconds;
        ReadInput(connection.Client, nowMs);
        if (!connection.Pump(nowMs))
        {
            Debug.Log("Disconnected: " + connection.EndCause);
            enabled = false;
            return;
        }
        Client client = connection.Client;
        for (ClientEvent next; (next = client.PollEvent()) != null;) Handle(next);

        foreach (KeyValuePair<Entity, GameObject> pair in shown)
        {
            Sightline.Pose pose = pair.Key == client.Own ? client.PredictedPose : client.PoseAt(pair.Key, nowMs);
            pair.Value.transform.SetPositionAndRotation(
                new Vector3(pose.X, 1, -pose.Y), Quaternion.Euler(0, pose.HeadingDeg + 90, 0));
        }
    }

    void ReadInput(Client client, double nowMs)
    {
        float x = Input.GetAxisRaw("Horizontal"), y = -Input.GetAxisRaw("Vertical");
        float throttle = Mathf.Sqrt(x * x + y * y);
        if (throttle > 0) facingDeg = Mathf.Atan2(y, x) * Mathf.Rad2Deg;
        client.Steer(facingDeg, throttle, facingDeg, nowMs);

        Skill skill = Input.GetKeyDown(KeyCode.Space) ? client.Welcome?.FindSkill(SkillName) : null;
        if (skill != null) client.Cast(skill);
    }

    void Handle(ClientEvent happened)
    {
        if (happened is EnterEvent enter)
        {
            shown.Add(enter.Entity, GameObject.CreatePrimitive(PrimitiveType.Capsule));
        }
        else if (happened is LeaveEvent leave)
        {
            Destroy(shown[leave.Entity]);
            shown.Remove(leave.Entity);
        }
        else if (happened is ChatEvent chat)
        {
            Debug.Log(chat.SpeakerName + ": " + chat.Text);
        }
    }

    // The first login claims the name for this key, so it is kept.
    static byte[] LoadKey()
    {
        if (!PlayerPrefs.HasKey("sightline.key"))
        {
            var key = new byte[32];
            using (RandomNumberGenerator random = RandomNumberGenerator.Create()) random.GetBytes(key);
            PlayerPrefs.SetString("sightline.key", Convert.ToBase64String(key));
            PlayerPrefs.Save();
        }
        return Convert.FromBase64String(PlayerPrefs.GetString("sightline.key"));
    }
}
