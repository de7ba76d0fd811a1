/* Logins as bytes on the wire, for what the simulator's client would not send. Neither has a NUL.
 */
#pragma once

#define KEY_16 "0123456789abcdef"

/* The name has three bytes. */
#define RAW_LOGIN(name) "\x1b\x0a\x19\x08\x01\x12\x03" name "\x1a\x10" KEY_16

#define SPECTATOR_LOGIN "\x06\x0a\x04\x08\x01\x20\x01"
