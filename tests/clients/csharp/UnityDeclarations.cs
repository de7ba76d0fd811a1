// The few of Unity's declarations that the sample uses, so that its calls to our library are compiled.
// Nothing here runs, and it cannot show that the sample works in Unity.
namespace UnityEngine
{
    public class Object
    {
        public static void Destroy(Object doomed) { }
    }

    public class MonoBehaviour : Object
    {
        public bool enabled;
    }

    public class GameObject : Object
    {
        public Transform transform;
        public static GameObject CreatePrimitive(PrimitiveType type) => null;
    }

    public class Transform
    {
        public void SetPositionAndRotation(Vector3 position, Quaternion rotation) { }
    }

    public struct Vector3
    {
        public Vector3(float x, float y, float z) { }
    }

    public struct Quaternion
    {
        public static Quaternion Euler(float x, float y, float z) => default(Quaternion);
    }

    // It shares its name with one of ours.
    public struct Pose { }

    public enum PrimitiveType { Capsule }

    public enum KeyCode { Space }

    public static class Input
    {
        public static float GetAxisRaw(string axis) => 0;
        public static bool GetKeyDown(KeyCode key) => false;
    }

    public static class Mathf
    {
        public const float Rad2Deg = 57.29578f;
        public static float Sqrt(float value) => 0;
        public static float Atan2(float y, float x) => 0;
    }

    public static class Debug
    {
        public static void Log(object message) { }
    }

    public static class PlayerPrefs
    {
        public static bool HasKey(string key) => false;
        public static string GetString(string key) => null;
        public static void SetString(string key, string value) { }
        public static void Save() { }
    }
}
