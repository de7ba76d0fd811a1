/* The sizes of groups, on a lone server and in a cluster alike. */
#pragma once

enum {
    MAX_PARTY_MEMBERS = 8,
    MAX_GUILD_MEMBERS = 200,
    MAX_FRIENDS = 100,
    MAX_INVITATIONS = 8, /* that one player holds; a new one pushes out the oldest */
    INVITATION_S = 60,
};
