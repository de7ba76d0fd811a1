/* Where a program finds its companions, in the build tree or installed. The caller frees each. */
#pragma once

/* Another of the project's programs, such as "scene_server". */
char *sibling_program_path(const char *name);

/* A folder that ships with the programs, such as "data". */
char *shipped_folder_path(const char *name);
