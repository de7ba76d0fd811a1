#include <formats/movement_writer.h>

#include <inttypes.h>
#include <stdlib.h>

#include <common/memory.h>
#include <common/output_file.h>

struct movement_writer {
    FILE *stream;
    char *path;
    bool has_rows;
};

struct movement_writer *movement_writer_open(const char *path, struct failure *failure)
{
    FILE *stream = output_open(path, failure);
    if (!stream)
        return NULL;
    fputs("tick,id,x,y,radius,margin\n", stream);
    return copy_bytes(&(struct movement_writer){stream, .path = copy_text(path)},
                      sizeof(struct movement_writer));
}

void movement_writer_add(struct movement_writer *writer, struct movement_row row)
{
    fprintf(writer->stream, "%" PRIu32 ",%" PRIu32 ",%.4f,%.4f,", row.tick, row.id,
            (double)row.position.x, (double)row.position.y);
    if (row.radius_m > 0)
        fprintf(writer->stream, "%g,%g\n", (double)row.radius_m, (double)row.margin_m);
    else
        fputs(row.radius_m == 0 ? "0,\n" : ",\n", writer->stream);
    writer->has_rows = true;
}

void movement_writer_discard(struct movement_writer *writer)
{
    if (writer->stream)
        fclose(writer->stream);
    free(writer->path);
    free(writer);
}

bool movement_writer_close(struct movement_writer *writer, struct failure *failure)
{
    bool written = writer->has_rows ||
                   failed(failure, "%s was not written: nobody was in the scene", writer->path);
    if (written) {
        written = output_commit(writer->stream, writer->path, failure);
        writer->stream = NULL;
    }
    movement_writer_discard(writer);
    return written;
}
