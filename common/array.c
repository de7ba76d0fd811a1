#define STB_DS_IMPLEMENTATION
#include <common/array.h>
