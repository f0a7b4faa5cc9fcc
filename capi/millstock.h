/* millstock: CNC milling simulation. C99, and usable from C++ and from any foreign function interface.
 *
 * Lengths are millimetres, angles degrees, times seconds, and text UTF-8.
 *
 * A call that can fail returns a status and, if `error` is not null, describes the failure there. It then changes
 * nothing: a stock is as it was, no file is left half written, and a new handle is set to null.
 *
 * A struct that begins with `size` may grow. Zero it, set `size` to its sizeof, and fill in what you need: zero is
 * the default of every field, and a null pointer stands for all defaults. Arrays of structs carry a stride instead.
 *
 * No call keeps a pointer that you pass: it copies or shares what it needs. Each says who may call it, and what it
 * hands over:
 *
 *   Thread-safe            It only reads its handles, and may run beside any other such calls on them.
 *   Needs `x` to itself    No other call may be using that handle. It only reads any others.
 *   Gives `*x`             A new handle, which is yours to free, on any thread and in any order.
 *   Lends                  Pointers to the library's memory, which you must not free or write to. They live as long as
 *                          the handle, unless the call says otherwise.
 *   Gives nothing          There is nothing to free.
 *   Frees it               Null does nothing. */
#ifndef MILLSTOCK_H
#define MILLSTOCK_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(MILLSTOCK_EXPORTS)
#define MILLSTOCK_API __declspec(dllexport)
#elif defined(MILLSTOCK_EXPORTS)
#define MILLSTOCK_API __attribute__((visibility("default")))
#else
#define MILLSTOCK_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* "MAJOR.MINOR.PATCH". The text is static.
 * Thread-safe. Lends. */
MILLSTOCK_API const char* millstock_version(void);

/* ---- Errors and long calls ---- */

typedef enum millstock_status {
  MILLSTOCK_OK = 0,
  MILLSTOCK_BAD_INPUT = 1,
  MILLSTOCK_FILE_ERROR = 2,
  MILLSTOCK_OUT_OF_MEMORY = 3,
  MILLSTOCK_CANCELLED = 4,
  MILLSTOCK_INTERNAL_ERROR = 5,
  MILLSTOCK_DEVICE_ERROR = 6 /* there is no GPU to use, or it has failed */
} millstock_status;

/* This struct never grows. Longer text is cut short. */
typedef struct millstock_error {
  char message[2048]; /* "FILE:LINE: cause", then lines with the source and a remedy where they are known */
  char file[1024];    /* empty if there is none */
  uint32_t line;      /* 0 if there is none */
} millstock_error;

/* `stage` is "parse", "cut", "check", "measure", "mesh", "draw" or "write", and `fraction` runs from 0 to 1 within it.
 * Called often, and only on the thread that made the call. Return nonzero to cancel. */
typedef int (*millstock_progress)(const char* stage, double fraction, void* context);

/* Is to have task(argument) called exactly once, on any thread, and at any time even after the call has returned. It
 * should not wait for that. The calling thread works too, and waits only for tasks that have started. */
typedef void (*millstock_submit)(void (*task)(void* argument), void* argument, void* context);

typedef struct millstock_control {
  size_t size;
  size_t threads;      /* default: every core. Results have the same bits for any number */
  size_t memory_limit; /* bytes, for a stock and its mesh; default: 80% of what the process may use */
  millstock_progress progress;
  void* context;           /* for both callbacks */
  millstock_submit submit; /* lends your own threads, in place of the library's */
} millstock_control;

/* Is lent the next piece of some bytes, on the thread that made the call. Return nonzero to cancel. */
typedef int (*millstock_write)(const void* bytes, size_t length, void* context);

/* ---- Tools and blanks ---- */

typedef struct millstock_tool {
  size_t size;
  int32_t number;
  /* "flat" (default), "ball", "bull", "vbit", "drill", "taper", "tslot", "dovetail", "lollipop", "barrel", "profile" */
  const char* shape;
  double diameter;       /* the widest, except that a taper's is at its tip */
  double corner_radius;  /* bull, taper and tslot */
  double angle;          /* included: vbit, taper, drill (default 118). A dovetail's flank against its base */
  double tip_diameter;   /* of the flat on a vbit or drill */
  double flute_length;   /* from the tip */
  double shank_diameter; /* above the flutes */
  double stickout;       /* from the tip to the holder */
  const double* profile; /* diameter and height of each point, from the tip up; copied */
  size_t profile_points;
  double barrel_radius; /* of a barrel's side */
  const double* holder; /* diameter and length of each section, going up from the stickout; copied */
  size_t holder_sections;
} millstock_tool;

/* Indexed triangles. It never changes. */
typedef struct millstock_mesh millstock_mesh;

/* A blank, its tools, and what has been cut from it. */
typedef struct millstock_stock millstock_stock;

/* A box between two corners; or, given a diameter, a cylinder between the centres of its faces; or a closed mesh; or
 * what is left of a stock, whose resolution is then the default and whose surfaces name no move. */
typedef struct millstock_blank {
  size_t size;
  double from[3], to[3];
  double diameter;
  const millstock_mesh* mesh;
  const millstock_stock* stock;
} millstock_blank;

/* ---- Moves and programs ---- */

enum {
  MILLSTOCK_MOVE_LINE = 0,
  MILLSTOCK_MOVE_RAPID = 1,
  MILLSTOCK_MOVE_ARC = 2,
  MILLSTOCK_MOVE_DWELL = 3,
  MILLSTOCK_MOVE_TOOL_CHANGE = 4
};

/* Flags of a move that comes before the program has said where the tool is. Nothing is cut from there. */
enum { MILLSTOCK_START_ASSUMED = 1, MILLSTOCK_END_ASSUMED = 2 };
/* A flag too: rotary axes turn, so the path between the ends is the machine's. Only its program can cut the move. */
enum { MILLSTOCK_SWINGS = 4 };

#define MILLSTOCK_NO_TOOL (-1)        /* the stock's first tool serves */
#define MILLSTOCK_NO_MOVE 0xFFFFFFFFU /* marks the surfaces of the blank */

/* Positions are the tool's tip in the part's frame. A move need not start where the one before it ended. */
typedef struct millstock_move {
  double start[3], end[3];
  /* Unit vectors from the tip toward the spindle; all zero for +Z. The axis turns evenly between them. */
  double start_axis[3], end_axis[3];
  double angles[3]; /* A, B and C at the end, in degrees; not used in cutting */
  double centre[3]; /* arc: any point on its axis */
  double normal[3]; /* arc: its axis, seen from whose tip it runs counter-clockwise */
  double feed;      /* mm/min */
  double spindle;   /* rev/min: positive clockwise; 0 when stopped, or throughout if it is not known */
  double dwell;
  uint32_t kind;  /* MILLSTOCK_MOVE_* */
  uint32_t turns; /* arc: 0 or 1 for up to a full circle; each more adds a whole one */
  int32_t tool;
  uint32_t flags;
  uint32_t file, line; /* see millstock_program_file */
} millstock_move;

/* The moves of one or more files of G-code. It never changes. */
typedef struct millstock_program millstock_program;

typedef struct millstock_parse_options {
  size_t size;
  const char* name;               /* of the text, for messages; default "program" */
  int block_delete;               /* nonzero to skip lines that start with '/' */
  const char* dialect;            /* "linuxcnc", "grbl", "fanuc", "haas", "mach" or "apt"; default "auto" */
  const millstock_program* after; /* whose moves come first in the new program */
} millstock_parse_options;

typedef struct millstock_program_info {
  size_t size;
  size_t move_count; /* dwells and tool changes among them */
  size_t file_count, warning_count;
  double feed_length, rapid_length;
  double cycle_time;               /* at the programmed rates, without acceleration */
  double min_feed, max_feed;       /* mm/min; 0 if there is no feed move */
  double feed_min[3], feed_max[3]; /* around the feed moves; min > max if there is none */
  double end[3];
} millstock_program_info;

/* `text` holds `length` bytes.
 * Thread-safe. Gives `*program`. */
MILLSTOCK_API millstock_status millstock_program_parse(const char* text, size_t length,
                                                       const millstock_parse_options* options,
                                                       const millstock_control* control, millstock_program** program,
                                                       millstock_error* error);

/* A program of your own moves, for a timeline; each that feeds needs its feed. A tool change is added where the tool
 * differs, and an assumed rapid where a move does not start at the end of the last. A move whose line is 0 gets its
 * place in the array, counted from 1. Of the options, `name` (default "moves") and `after` apply.
 * Thread-safe. Gives `*program`. */
MILLSTOCK_API millstock_status millstock_program_create(const millstock_move* moves, size_t count, size_t stride,
                                                        const millstock_parse_options* options,
                                                        millstock_program** program, millstock_error* error);
/* Thread-safe. Gives nothing. */
MILLSTOCK_API millstock_status millstock_program_describe(const millstock_program* program,
                                                          millstock_program_info* info, millstock_error* error);

/* Copies `count` moves, from `first` on, to an array whose elements are `stride` bytes apart.
 * Thread-safe. Gives nothing. */
MILLSTOCK_API millstock_status millstock_program_read_moves(const millstock_program* program, size_t first,
                                                            size_t count, millstock_move* moves, size_t stride,
                                                            millstock_error* error);

/* Null past the last.
 * Thread-safe. Lends. */
MILLSTOCK_API const char* millstock_program_file(const millstock_program* program, size_t index);
/* Thread-safe. Lends. */
MILLSTOCK_API const char* millstock_program_warning(const millstock_program* program, size_t index);
/* Needs `program` to itself. Frees it. */
MILLSTOCK_API void millstock_program_free(millstock_program* program);

/* ---- Stocks ---- */

typedef struct millstock_stock_options {
  size_t size;
  double resolution;      /* width of a cell; default: from the size of the blank */
  double chord_tolerance; /* of arcs; default: resolution / 25, and at most 0.0025 */
  const char* simd;       /* "avx512", "avx2", "sse2", "neon" or "scalar"; default: the fastest that runs */
  /* "heightfield", "voxel", or "auto" (default): a heightfield for as long as that is exact, then voxels */
  const char* model;
  const char* backend; /* "cpu" (default), or "cuda" for the calling thread's current GPU */
} millstock_stock_options;

typedef struct millstock_stock_info {
  size_t size;
  double resolution;
  double min[3], max[3]; /* around the blank */
  size_t columns, rows;  /* of a heightfield's cells; 0 for voxels */
  double first_cell[2];  /* X and Y of its centre */
  size_t moves_cut;      /* which is the id that the next move gets */
  const char* model;     /* "heightfield" or "voxel", as it is now; static */
  const char* backend;   /* static */
} millstock_stock_info;

/* Thread-safe. Gives `*stock`. */
MILLSTOCK_API millstock_status millstock_stock_create(const millstock_blank* blank,
                                                      const millstock_stock_options* options,
                                                      const millstock_control* control, millstock_stock** stock,
                                                      millstock_error* error);

/* The bytes that such a stock would take if it were machined all over. It allocates none of them.
 * Thread-safe. Gives nothing. */
MILLSTOCK_API millstock_status millstock_stock_estimate_memory(const millstock_blank* blank,
                                                               const millstock_stock_options* options, double* bytes,
                                                               millstock_error* error);

/* A snapshot. It shares memory with the original, and either may then be cut while the other is read.
 * Thread-safe. Gives `*copy`. */
MILLSTOCK_API millstock_status millstock_stock_copy(const millstock_stock* stock, millstock_stock** copy,
                                                    millstock_error* error);

/* Adds a tool, or replaces the one with its number.
 * Needs `stock` to itself. Gives nothing. */
MILLSTOCK_API millstock_status millstock_stock_set_tool(millstock_stock* stock, const millstock_tool* tool,
                                                        millstock_error* error);

/* Moves the stock for another setup. `placement` is 3 rows of 4, a rotation and a shift, from the blank's frame to
 * that of the moves that follow. Meshes and measures stay in the blank's frame.
 * Needs `stock` to itself. Gives nothing. */
MILLSTOCK_API millstock_status millstock_stock_place(millstock_stock* stock, const double placement[12],
                                                     millstock_error* error);

/* Cut all of the moves or, on failure, none. Moves get ids in order, counting on from earlier calls. One call with
 * many moves is much faster than many calls with few.
 * Needs `stock` to itself. Gives nothing. */
MILLSTOCK_API millstock_status millstock_stock_cut(millstock_stock* stock, const millstock_move* moves, size_t count,
                                                   size_t stride, const millstock_control* control,
                                                   millstock_error* error);
/* Needs `stock` to itself. Gives nothing. */
MILLSTOCK_API millstock_status millstock_stock_cut_program(millstock_stock* stock, const millstock_program* program,
                                                           const millstock_control* control, millstock_error* error);

/* The space that this stock's tools would sweep on the moves, as a new stock with no tools.
 * Thread-safe. Gives `*swept`. */
MILLSTOCK_API millstock_status millstock_stock_sweep(const millstock_stock* stock, const millstock_move* moves,
                                                     size_t count, size_t stride, const millstock_control* control,
                                                     millstock_stock** swept, millstock_error* error);

/* The same for `count` moves of a program, from `first` on.
 * Thread-safe. Gives `*swept`. */
MILLSTOCK_API millstock_status millstock_stock_sweep_program(const millstock_stock* stock,
                                                             const millstock_program* program, size_t first,
                                                             size_t count, const millstock_control* control,
                                                             millstock_stock** swept, millstock_error* error);

/* Removes `other` from `stock`, taking the frames of their blanks to be the same.
 * Needs `stock` to itself. Gives nothing. */
MILLSTOCK_API millstock_status millstock_stock_subtract(millstock_stock* stock, const millstock_stock* other,
                                                        const millstock_control* control, millstock_error* error);

/* Thread-safe. Lends. */
MILLSTOCK_API millstock_status millstock_stock_describe(const millstock_stock* stock, millstock_stock_info* info,
                                                        millstock_error* error);
/* Thread-safe. Gives nothing. */
MILLSTOCK_API millstock_status millstock_stock_volume(const millstock_stock* stock, const millstock_control* control,
                                                      double* volume, millstock_error* error);
/* Thread-safe. Gives nothing. */
MILLSTOCK_API millstock_status millstock_stock_removed_volume(const millstock_stock* stock,
                                                              const millstock_control* control, double* volume,
                                                              millstock_error* error);

/* Copies a window of a heightfield's cells, row by row. `heights` gets Z at each centre, or NaN where there is no
 * material, and `moves` the id of the move that cut it. Each holds columns * rows values, or is null.
 * Thread-safe. Gives nothing. */
MILLSTOCK_API millstock_status millstock_stock_read_cells(const millstock_stock* stock, size_t column, size_t row,
                                                          size_t columns, size_t rows, float* heights, uint32_t* moves,
                                                          millstock_error* error);
/* Needs `stock` to itself. Frees it. */
MILLSTOCK_API void millstock_stock_free(millstock_stock* stock);

/* ---- What has changed ----
 *
 * A version of a stock is a snapshot of it. `since` may be earlier or later than `stock`, of the other model, or
 * another stock altogether; null stands for nothing at all. The work is in proportion to what they do not share. */

/* This struct never grows. */
typedef struct millstock_vertex {
  float position[3], normal[3];
  float depth;   /* below the blank's top, or the round of a bar that lies down; 0 on the blank's own faces */
  uint32_t move; /* MILLSTOCK_NO_MOVE on the blank's own faces */
  int32_t tool;  /* MILLSTOCK_NO_TOOL there */
} millstock_vertex;

/* The surface in one place: 64 x 64 cells of a heightfield, or 16 x 16 x 16 of voxels. Chunks meet at vertices with
 * the same bits. */
typedef struct millstock_chunk {
  uint64_t id;                         /* it replaces the chunk with this id */
  size_t vertex_count, triangle_count; /* 0 if there is now nothing there */
  const millstock_vertex* vertices;
  const uint32_t* triangles; /* 3 a triangle, counter-clockwise seen from outside */
} millstock_chunk;

typedef struct millstock_chunks millstock_chunks;

/* The chunks that turn the surface of `since` into that of `stock`.
 * Thread-safe. Gives `*chunks`. */
MILLSTOCK_API millstock_status millstock_stock_changed_chunks(const millstock_stock* stock,
                                                              const millstock_stock* since,
                                                              const millstock_control* control,
                                                              millstock_chunks** chunks, millstock_error* error);

/* Thread-safe. Gives nothing. */
MILLSTOCK_API size_t millstock_chunks_count(const millstock_chunks* chunks);

/* Null past the last.
 * Thread-safe. Lends. */
MILLSTOCK_API const millstock_chunk* millstock_chunks_get(const millstock_chunks* chunks, size_t index);
/* Needs `chunks` to itself. Frees it. */
MILLSTOCK_API void millstock_chunks_free(millstock_chunks* chunks);

/* The faces of a cell's column that can be seen: a side, if the cell beyond it is lower or has no material. */
enum {
  MILLSTOCK_FACE_PLUS_X = 1,
  MILLSTOCK_FACE_PLUS_Y = 2,
  MILLSTOCK_FACE_MINUS_X = 4,
  MILLSTOCK_FACE_MINUS_Y = 8,
  MILLSTOCK_FACE_TOP = 16,
  MILLSTOCK_FACE_BOTTOM = 32
};

typedef struct millstock_spans millstock_spans;

/* The arrays live as long as the spans. The last three hold the cells of one span after those of another. */
typedef struct millstock_spans_info {
  size_t size;
  size_t span_count, cell_count;
  const uint32_t* spans; /* 3 a span: its row, first column and number of cells; by row, and then by column */
  const float* heights;  /* NaN where there is no material */
  const uint8_t* faces;  /* MILLSTOCK_FACE_*; 0 where there is no material */
  const uint32_t* moves;
} millstock_spans_info;

/* The cells of a heightfield whose height, faces or move differ from those in `since`.
 * Thread-safe. Gives `*spans`. */
MILLSTOCK_API millstock_status millstock_stock_changed_spans(const millstock_stock* stock, const millstock_stock* since,
                                                             const millstock_control* control, millstock_spans** spans,
                                                             millstock_error* error);
/* Thread-safe. Lends. */
MILLSTOCK_API millstock_status millstock_spans_describe(const millstock_spans* spans, millstock_spans_info* info,
                                                        millstock_error* error);
/* Needs `spans` to itself. Frees it. */
MILLSTOCK_API void millstock_spans_free(millstock_spans* spans);

/* ---- Queries ----
 *
 * All are in the blank's frame. One call with many rays or points is much faster than many calls with few, and
 * fastest if neighbours in the array are neighbours in space. On failure, an array of yours may be partly written. */

/* Where a ray enters or leaves the material. This struct never grows. */
typedef struct millstock_hit {
  float distance;  /* the point is origin + distance * direction; infinite for a miss */
  float normal[3]; /* out of the material; zero for a miss, and at the origin of a ray that starts inside */
  uint32_t move;   /* that made the surface, or MILLSTOCK_NO_MOVE */
} millstock_hit;

/* The first material on each ray. `origins` and `directions` hold 3 floats a ray.
 * Thread-safe. Gives nothing. */
MILLSTOCK_API millstock_status millstock_stock_cast_rays(const millstock_stock* stock, const float* origins,
                                                         const float* directions, size_t count,
                                                         const millstock_control* control, millstock_hit* hits,
                                                         millstock_error* error);

typedef struct millstock_intervals millstock_intervals;

/* The arrays live as long as the intervals. */
typedef struct millstock_intervals_info {
  size_t size;
  size_t ray_count, interval_count;
  const size_t* starts;      /* ray i has the intervals from starts[i] up to starts[i + 1], nearest first */
  const millstock_hit* ends; /* 2 an interval: the way in, and the way out */
} millstock_intervals_info;

/* Every interval of material on each ray.
 * Thread-safe. Gives `*intervals`. */
MILLSTOCK_API millstock_status millstock_stock_trace_rays(const millstock_stock* stock, const float* origins,
                                                          const float* directions, size_t count,
                                                          const millstock_control* control,
                                                          millstock_intervals** intervals, millstock_error* error);
/* Thread-safe. Lends. */
MILLSTOCK_API millstock_status millstock_intervals_describe(const millstock_intervals* intervals,
                                                            millstock_intervals_info* info, millstock_error* error);
/* Needs `intervals` to itself. Frees it. */
MILLSTOCK_API void millstock_intervals_free(millstock_intervals* intervals);

/* `points` holds 3 floats a point, and `inside` gets 1 or 0 for each.
 * Thread-safe. Gives nothing. */
MILLSTOCK_API millstock_status millstock_stock_contains(const millstock_stock* stock, const float* points, size_t count,
                                                        const millstock_control* control, uint8_t* inside,
                                                        millstock_error* error);

/* `points` holds X and Y of each. `heights` gets the Z of the highest material there, or NaN.
 * Thread-safe. Gives nothing. */
MILLSTOCK_API millstock_status millstock_stock_heights_at(const millstock_stock* stock, const float* points,
                                                          size_t count, const millstock_control* control,
                                                          float* heights, millstock_error* error);

/* For a 3D texture: divides a box into shape[0] x shape[1] x shape[2] texels, at most 65536 each way. `fill` gets the
 * share of each that is material, from 0 to 255, with X varying fastest.
 * Thread-safe. Gives nothing. */
MILLSTOCK_API millstock_status millstock_stock_sample(const millstock_stock* stock, const double min[3],
                                                      const double max[3], const size_t shape[3],
                                                      const millstock_control* control, uint8_t* fill,
                                                      millstock_error* error);

typedef struct millstock_section millstock_section;

/* Closed loops, with the material on their left as seen from the side that the normal points to. The arrays live as
 * long as the section. */
typedef struct millstock_section_info {
  size_t size;
  size_t loop_count, point_count;
  const size_t* starts; /* loop i has the points from starts[i] up to starts[i + 1]; its first is not repeated */
  const double* points; /* 3 a point */
  double area;
} millstock_section_info;

/* Where a plane cuts the stock.
 * Thread-safe. Gives `*section`. */
MILLSTOCK_API millstock_status millstock_stock_section(const millstock_stock* stock, const double point[3],
                                                       const double normal[3], const millstock_control* control,
                                                       millstock_section** section, millstock_error* error);
/* Thread-safe. Lends. */
MILLSTOCK_API millstock_status millstock_section_describe(const millstock_section* section,
                                                          millstock_section_info* info, millstock_error* error);
/* Needs `section` to itself. Frees it. */
MILLSTOCK_API void millstock_section_free(millstock_section* section);

/* The part of the stock within a box, cut afresh at another resolution, as a new stock with the same tools and move
 * ids. What was cut before a stock was saved comes out no finer than it was saved.
 * Thread-safe. Gives `*window`. */
MILLSTOCK_API millstock_status millstock_stock_recut(const millstock_stock* stock, const double min[3],
                                                     const double max[3], double resolution,
                                                     const millstock_control* control, millstock_stock** window,
                                                     millstock_error* error);

/* ---- Saved stocks ----
 *
 * A stock comes back with its blank, surface, tools, placement and move ids. Every later version will open it. */

/* Thread-safe. Gives nothing. */
MILLSTOCK_API millstock_status millstock_stock_save(const millstock_stock* stock, const char* path,
                                                    const millstock_control* control, millstock_error* error);
/* Thread-safe. Gives `*stock`. */
MILLSTOCK_API millstock_status millstock_stock_load(const char* path, const millstock_control* control,
                                                    millstock_stock** stock, millstock_error* error);

/* The same bytes as the file has.
 * Thread-safe. Gives nothing. */
MILLSTOCK_API millstock_status millstock_stock_encode(const millstock_stock* stock, millstock_write write,
                                                      void* context, const millstock_control* control,
                                                      millstock_error* error);
/* Thread-safe. Gives `*stock`. */
MILLSTOCK_API millstock_status millstock_stock_decode(const void* bytes, size_t length,
                                                      const millstock_control* control, millstock_stock** stock,
                                                      millstock_error* error);

/* ---- Meshes ---- */

/* The arrays live as long as the mesh. */
typedef struct millstock_mesh_info {
  size_t size;
  size_t vertex_count, triangle_count;
  const float* vertices;     /* 3 a vertex */
  const float* normals;      /* 3 a vertex, of unit length. This and `moves` are null unless it is a stock's mesh */
  const uint32_t* triangles; /* 3 a triangle, counter-clockwise seen from outside */
  const uint32_t* moves;     /* 1 a triangle: the id of the move that made it, or MILLSTOCK_NO_MOVE */
} millstock_mesh_info;

typedef struct millstock_view {
  size_t size;
  size_t width, height; /* pixels; default 1600 by 1200 */
  double direction[3];  /* from the part toward the viewer; default: above, in front and to the right */
} millstock_view;

typedef struct millstock_measures {
  size_t size;
  double volume;
  double min[3], max[3]; /* min > max if there is no triangle */
  size_t pieces;         /* a cavity is not one */
} millstock_measures;

/* Samples on a lattice, packed with no gaps. */
typedef struct millstock_field {
  size_t size;
  const float* values;
  size_t shape[3];     /* along X, Y and Z: from 2 to 65536 */
  int z_fastest;       /* nonzero if Z varies fastest in memory, as in values[x][y][z]; otherwise X does */
  double origin[3];    /* of the first sample */
  double spacing[3];   /* default 1 */
  const char* backend; /* as a stock's */
} millstock_field;

/* Copies 3 floats a vertex, and 3 indices a triangle, counter-clockwise seen from outside.
 * Thread-safe. Gives `*mesh`. */
MILLSTOCK_API millstock_status millstock_mesh_create(const float* vertices, size_t vertex_count,
                                                     const uint32_t* triangles, size_t triangle_count,
                                                     millstock_mesh** mesh, millstock_error* error);

/* ASCII or binary STL, or OBJ.
 * Thread-safe. Gives `*mesh`. */
MILLSTOCK_API millstock_status millstock_mesh_read(const char* path, millstock_mesh** mesh, millstock_error* error);

/* Marching cubes. Inside is below the level, and the mesh is open where it meets the field's border.
 * Thread-safe. Gives `*mesh`. */
MILLSTOCK_API millstock_status millstock_field_mesh(const millstock_field* field, float level,
                                                    const millstock_control* control, millstock_mesh** mesh,
                                                    millstock_error* error);

/* For a closed mesh.
 * Thread-safe. Gives nothing. */
MILLSTOCK_API millstock_status millstock_mesh_measure(const millstock_mesh* mesh, millstock_measures* measures,
                                                      millstock_error* error);

/* Closed and manifold.
 * Thread-safe. Gives `*mesh`. */
MILLSTOCK_API millstock_status millstock_stock_mesh(const millstock_stock* stock, const millstock_control* control,
                                                    millstock_mesh** mesh, millstock_error* error);
/* Thread-safe. Lends. */
MILLSTOCK_API millstock_status millstock_mesh_describe(const millstock_mesh* mesh, millstock_mesh_info* info,
                                                       millstock_error* error);

/* A mesh of fewer triangles, still closed. No point of either is further than `max_error` from the other.
 * Thread-safe. Gives `*simplified`. */
MILLSTOCK_API millstock_status millstock_mesh_simplify(const millstock_mesh* mesh, double max_error,
                                                       const millstock_control* control, millstock_mesh** simplified,
                                                       millstock_error* error);

/* Binary STL, binary PLY, OBJ or binary glTF (.glb, with a colour for each tool), by the path's extension.
 * Thread-safe. Gives nothing. */
MILLSTOCK_API millstock_status millstock_mesh_write(const millstock_mesh* mesh, const char* path,
                                                    const millstock_control* control, millstock_error* error);

/* A PNG with a colour for each tool, as a file or as bytes.
 * Thread-safe. Gives nothing. */
MILLSTOCK_API millstock_status millstock_mesh_write_picture(const millstock_mesh* mesh, const char* path,
                                                            const millstock_view* view,
                                                            const millstock_control* control, millstock_error* error);
/* Thread-safe. Gives nothing. */
MILLSTOCK_API millstock_status millstock_mesh_encode_picture(const millstock_mesh* mesh, const millstock_view* view,
                                                             millstock_write write, void* context,
                                                             const millstock_control* control, millstock_error* error);

/* A mesh with its normals, moves and tools, as bytes that every later version will decode.
 * Thread-safe. Gives nothing. */
MILLSTOCK_API millstock_status millstock_mesh_encode(const millstock_mesh* mesh, millstock_write write, void* context,
                                                     const millstock_control* control, millstock_error* error);
/* Thread-safe. Gives `*mesh`. */
MILLSTOCK_API millstock_status millstock_mesh_decode(const void* bytes, size_t length, const millstock_control* control,
                                                     millstock_mesh** mesh, millstock_error* error);
/* Needs `mesh` to itself. Frees it. */
MILLSTOCK_API void millstock_mesh_free(millstock_mesh* mesh);

/* ---- Arrays on a GPU ----
 *
 * These are for a stock whose backend is "cuda", and every array here is in its GPU's memory. `stream` is your
 * cudaStream_t, or null for the default one: your arrays are used only after the work that it holds. A call has
 * finished with them when it returns, and its results may then be used on any stream. */

typedef struct millstock_device_mesh millstock_device_mesh;

/* Thread-safe. Gives `*mesh`. */
MILLSTOCK_API millstock_status millstock_device_stock_mesh(const millstock_stock* stock,
                                                           const millstock_control* control,
                                                           millstock_device_mesh** mesh, millstock_error* error);

/* The field's values are on the current GPU, and its backend is "cuda" by default.
 * Thread-safe. Gives `*mesh`. */
MILLSTOCK_API millstock_status millstock_device_field_mesh(const millstock_field* field, float level, void* stream,
                                                           const millstock_control* control,
                                                           millstock_device_mesh** mesh, millstock_error* error);
/* Thread-safe. Lends. */
MILLSTOCK_API millstock_status millstock_device_mesh_describe(const millstock_device_mesh* mesh,
                                                              millstock_mesh_info* info, millstock_error* error);

/* As cudaFree does, it first waits for the GPU.
 * Needs `mesh` to itself. Frees it. */
MILLSTOCK_API void millstock_device_mesh_free(millstock_device_mesh* mesh);

/* As millstock_stock_read_cells, millstock_stock_cast_rays and millstock_stock_sample.
 * Thread-safe. Gives nothing. */
MILLSTOCK_API millstock_status millstock_device_read_cells(const millstock_stock* stock, size_t column, size_t row,
                                                           size_t columns, size_t rows, void* stream, float* heights,
                                                           uint32_t* moves, millstock_error* error);
/* Thread-safe. Gives nothing. */
MILLSTOCK_API millstock_status millstock_device_cast_rays(const millstock_stock* stock, const float* origins,
                                                          const float* directions, size_t count, void* stream,
                                                          const millstock_control* control, millstock_hit* hits,
                                                          millstock_error* error);
/* Thread-safe. Gives nothing. */
MILLSTOCK_API millstock_status millstock_device_sample(const millstock_stock* stock, const double min[3],
                                                       const double max[3], const size_t shape[3], void* stream,
                                                       const millstock_control* control, uint8_t* fill,
                                                       millstock_error* error);

/* Memory on a stock's GPU, for a host that does not call CUDA itself. Freeing it waits for the GPU. */
typedef struct millstock_device_memory millstock_device_memory;

/* Thread-safe. Gives `*memory`. */
MILLSTOCK_API millstock_status millstock_device_allocate(const millstock_stock* stock, size_t bytes,
                                                         millstock_device_memory** memory, millstock_error* error);
/* Thread-safe. Lends, for you to write to. */
MILLSTOCK_API void* millstock_device_memory_data(const millstock_device_memory* memory);
/* Needs `memory` to itself. Frees it. */
MILLSTOCK_API void millstock_device_memory_free(millstock_device_memory* memory);

/* ---- Jobs ---- */

typedef struct millstock_job millstock_job;
typedef struct millstock_result millstock_result;

enum {
  MILLSTOCK_GOAL_STOCK = 0, /* interpret and cut */
  MILLSTOCK_GOAL_PATH = 1,  /* only interpret */
  MILLSTOCK_GOAL_MESH = 2,  /* interpret, cut and mesh */
  MILLSTOCK_GOAL_BLANK = 3  /* interpret, choose the tools and the blank, and cut nothing */
};

/* A field that is set overrides the job. */
typedef struct millstock_run_options {
  size_t size;
  uint32_t goal; /* MILLSTOCK_GOAL_* */
  double resolution, tolerance;
  const char *dialect, *model, *backend, *simd;
  int block_delete; /* positive to skip lines that start with '/', negative to run them */
  int no_checks;
  const char* tool_table_units; /* "mm" or "inch"; default: the program's */
  int measure;                  /* nonzero for the volume, bounds and pieces of the stock, which a mesh has anyway */
  int cutting_data;             /* nonzero for a millstock_cut for each move */
  double spacing;               /* for cutting data, in rows of this length along each move */
  const char* ignore;           /* kinds of finding, with commas between, besides those that the job ignores */
  const char* loose_pieces;     /* "warn" or "fail" */
} millstock_run_options;

/* A job file (.toml), a CAMotics project (.camotics), or else a program. Programs are read when the job runs.
 * Thread-safe. Gives `*job`. */
MILLSTOCK_API millstock_status millstock_job_load(const char* path, millstock_job** job, millstock_error* error);

/* Stands in for the file of its name. Set one of the five forms, and zero the rest. */
typedef struct millstock_input {
  const char* name;  /* as the job writes it */
  const char* text;  /* what the file would hold, up to a null character */
  const void* bytes; /* or the same with a length */
  size_t length;
  const millstock_move* moves; /* for a program, as in millstock_program_create; they are timed and checked as APT is */
  size_t move_count, move_stride;
  const millstock_mesh* mesh;   /* for `mesh` or `design` */
  const millstock_stock* stock; /* for `saved` */
} millstock_input;

/* A job from the text of a job file. `name` is for messages, and by default "job". Each path in the text is that of an
 * input, or else of a file from the working folder. A subprogram is looked for among the inputs first.
 * Thread-safe. Gives `*job`. */
MILLSTOCK_API millstock_status millstock_job_parse(const char* text, const char* name, const millstock_input* inputs,
                                                   size_t count, size_t stride, const millstock_control* control,
                                                   millstock_job** job, millstock_error* error);

/* Those of the options that a job file could give become the copy's own.
 * Thread-safe. Gives `*copy`. */
MILLSTOCK_API millstock_status millstock_job_copy(const millstock_job* job, const millstock_run_options* options,
                                                  millstock_job** copy, millstock_error* error);

/* Its path or its name, or null for a null job.
 * Thread-safe. Lends. */
MILLSTOCK_API const char* millstock_job_name(const millstock_job* job);
/* Needs `job` to itself. Gives nothing. */
MILLSTOCK_API millstock_status millstock_job_set_blank(millstock_job* job, const millstock_blank* blank,
                                                       millstock_error* error);

/* Adds a tool, or replaces the one with its number.
 * Needs `job` to itself. Gives nothing. */
MILLSTOCK_API millstock_status millstock_job_set_tool(millstock_job* job, const millstock_tool* tool,
                                                      millstock_error* error);

/* A LinuxCNC table (.tbl), a Fusion library (.json, .tools) or a FreeCAD library or bit (.fctl, .fctb), which is read
 * when the job runs. It beats the libraries added before it and the programs' comments; the job's own tools beat it.
 * Needs `job` to itself. Gives nothing. */
MILLSTOCK_API millstock_status millstock_job_add_tool_library(millstock_job* job, const char* path,
                                                              millstock_error* error);
/* Thread-safe. Gives `*result`. */
MILLSTOCK_API millstock_status millstock_job_run(const millstock_job* job, const millstock_run_options* options,
                                                 const millstock_control* control, millstock_result** result,
                                                 millstock_error* error);

/* A job with every file that it reads, for another machine or a later version. The decoded job uses no file in their
 * place. One that cannot be read now, or has an error, is reported only when that job runs.
 * Thread-safe. Gives nothing. */
MILLSTOCK_API millstock_status millstock_job_encode(const millstock_job* job, millstock_write write, void* context,
                                                    const millstock_control* control, millstock_error* error);
/* Thread-safe. Gives `*job`. */
MILLSTOCK_API millstock_status millstock_job_decode(const void* bytes, size_t length, const millstock_control* control,
                                                    millstock_job** job, millstock_error* error);
/* Needs `job` to itself. Frees it. */
MILLSTOCK_API void millstock_job_free(millstock_job* job);

/* The object that `millstock run --json` prints, or null for a null result.
 * Thread-safe. Lends. */
MILLSTOCK_API const char* millstock_result_json(const millstock_result* result);

/* The job as it ran: with its files as they were then, and the options that a job file could give.
 * Thread-safe. Gives `*job`. */
MILLSTOCK_API millstock_status millstock_result_job(const millstock_result* result, millstock_job** job,
                                                    millstock_error* error);

/* These three share memory with the result. It is an error to ask for what the goal did not include.
 * Thread-safe. Gives `*program`. */
MILLSTOCK_API millstock_status millstock_result_program(const millstock_result* result, millstock_program** program,
                                                        millstock_error* error);
/* Thread-safe. Gives `*stock`. */
MILLSTOCK_API millstock_status millstock_result_stock(const millstock_result* result, millstock_stock** stock,
                                                      millstock_error* error);
/* Thread-safe. Gives `*mesh`. */
MILLSTOCK_API millstock_status millstock_result_mesh(const millstock_result* result, millstock_mesh** mesh,
                                                     millstock_error* error);

/* A result with its job. Decoding interprets the job again, and cuts and checks nothing. Every call then works as on
 * the original, except that its stock is a saved one, on the CPU.
 * Thread-safe. Gives nothing. */
MILLSTOCK_API millstock_status millstock_result_encode(const millstock_result* result, millstock_write write,
                                                       void* context, const millstock_control* control,
                                                       millstock_error* error);
/* Thread-safe. Gives `*result`. */
MILLSTOCK_API millstock_status millstock_result_decode(const void* bytes, size_t length,
                                                       const millstock_control* control, millstock_result** result,
                                                       millstock_error* error);
/* Needs `result` to itself. Frees it. */
MILLSTOCK_API void millstock_result_free(millstock_result* result);

/* ---- Checks ---- */

/* A run of consecutive moves with one fault, or a region of the surface. Its text lives as long as the result. */
typedef struct millstock_finding {
  size_t size;
  /* "rapid", "shank", "holder", "fixture", "spindle_off", "travel", "loose_piece", "gouge", "excess" or "ambiguous" */
  const char* kind;
  const char *text, *file;
  uint32_t line;            /* 0 if no line is to blame */
  int32_t tool;             /* or MILLSTOCK_NO_TOOL */
  uint32_t move, last_move; /* in the result's program, or MILLSTOCK_NO_MOVE */
  double fraction, time;    /* of `move` and of the job, where it begins */
  double position[3];       /* of the tip then, in the program's frame. Of a region, its deepest point */
  double contact[3];        /* the deepest point, in the frame of the stock's mesh */
  double depth, area;
} millstock_finding;

/* The part that the job should make: a closed mesh in the blank's frame.
 * Needs `job` to itself. Gives nothing. */
MILLSTOCK_API millstock_status millstock_job_set_design(millstock_job* job, const millstock_mesh* design,
                                                        millstock_error* error);

/* Something that the tool must not meet, in the programs' frame. `name` is for messages, and may be null.
 * Needs `job` to itself. Gives nothing. */
MILLSTOCK_API millstock_status millstock_job_add_fixture(millstock_job* job, const char* name,
                                                         const millstock_blank* shape, millstock_error* error);

/* "pass", "fail", "inconclusive" or "unchecked", or null for a null result. The text is static.
 * Thread-safe. Lends. */
MILLSTOCK_API const char* millstock_result_verdict(const millstock_result* result);

/* In the order of their moves.
 * Thread-safe. Gives nothing. */
MILLSTOCK_API size_t millstock_result_finding_count(const millstock_result* result);
/* Thread-safe. Lends. */
MILLSTOCK_API millstock_status millstock_result_finding(const millstock_result* result, size_t index,
                                                        millstock_finding* finding, millstock_error* error);

/* The stock's surface, for drawing, and the distance from each of its vertices to the design: positive where material
 * is left over. The distances live as long as the result.
 * Thread-safe. Gives `*surface`, and lends `*distances`. */
MILLSTOCK_API millstock_status millstock_result_deviation(const millstock_result* result, const float** distances,
                                                          millstock_mesh** surface, millstock_error* error);

/* ---- Reports and cutting data ---- */

/* What the command prints, without the warnings; or null for a null result.
 * Thread-safe. Lends. */
MILLSTOCK_API const char* millstock_result_summary(const millstock_result* result);

/* JUnit XML, and one self-contained page of HTML. Both quote the programs as they were when the job ran.
 * Thread-safe. Gives nothing. */
MILLSTOCK_API millstock_status millstock_result_write_junit(const millstock_result* result, const char* path,
                                                            millstock_error* error);
/* Thread-safe. Gives nothing. */
MILLSTOCK_API millstock_status millstock_result_write_report(const millstock_result* result, const char* path,
                                                             const millstock_control* control, millstock_error* error);

/* One row of cutting data: a move, or a stretch of one. The depths and the angle are the greatest along it. */
typedef struct millstock_cut {
  double begin, end;     /* fractions of the move */
  double time, duration; /* from the start of the job, and of the row */
  double position[3];    /* of the tip at the end, in the part's frame */
  double volume;
  double rate;         /* the mean, in mm3/min */
  double axial_depth;  /* along the tool's axis */
  double radial_depth; /* across the feed. This and the angle are at the height where the tool removes the most */
  double angle;        /* of engagement */
  double air_time;     /* at feed, cutting nothing */
  uint32_t move;       /* its index in the program */
  int32_t tool;
  uint32_t file, line;
} millstock_cut;

/* 0 unless the job was run for cutting data. Every move has at least one row, and they are in order.
 * Thread-safe. Gives nothing. */
MILLSTOCK_API size_t millstock_result_cut_count(const millstock_result* result);

/* Copies `count` rows, from `first` on, to an array whose elements are `stride` bytes apart.
 * Thread-safe. Gives nothing. */
MILLSTOCK_API millstock_status millstock_result_read_cuts(const millstock_result* result, size_t first, size_t count,
                                                          millstock_cut* cuts, size_t stride, millstock_error* error);

/* All the rows, as CSV.
 * Thread-safe. Gives nothing. */
MILLSTOCK_API millstock_status millstock_result_write_cuts(const millstock_result* result, const char* path,
                                                           const millstock_control* control, millstock_error* error);

/* ---- Timelines ----
 *
 * A timeline holds a stock at any point of a program, forward or back. Its times are machining seconds, in which an
 * operation that is switched off takes none. Its stock's move ids are the program's, counted on from any that the
 * stock had been cut with. A seek that fails or is cancelled leaves it where it was. */

typedef struct millstock_timeline millstock_timeline;

typedef struct millstock_timeline_options {
  size_t size;
  size_t keyframe_memory; /* bytes; default 256 million, or half of the memory limit if that is less */
} millstock_timeline_options;

typedef struct millstock_timeline_info {
  size_t size;
  double duration;
  size_t operation_count;
  size_t keyframe_count, keyframe_bytes; /* as they are now; seeks leave keyframes behind them */
  double memory_estimate;                /* as from millstock_stock_estimate_memory, for the model that it will need */
} millstock_timeline_info;

typedef struct millstock_operation {
  size_t size;
  const char* name; /* lives until the timeline is freed, or an operation is switched on or off */
  size_t first_move, move_count;
  double start, duration;
  int32_t tool; /* the first that it feeds with */
  int enabled;
} millstock_operation;

typedef struct millstock_moment {
  size_t size;
  double time;
  size_t move; /* the end of the timeline is its last move, at fraction 1 */
  double fraction;
  size_t operation;
  double progress;                     /* the share of the operation's time that has passed */
  double tip[3], axis[3];              /* these and the next two are in the frame of the blank and of its mesh */
  double velocity[3], acceleration[3]; /* of the tip: mm/s and mm/s^2 */
  double position[3];                  /* of the tip, in its program's frame */
  double axes[6];                      /* X, Y, Z, A, B and C in the machine's frame; for APT, the tip and zeros */
  double feed, spindle;                /* as programmed, and as in a move; the feed is 0 unless the move feeds */
  uint32_t kind;                       /* MILLSTOCK_MOVE_* */
  int32_t tool;
  uint32_t file, line; /* see millstock_program_file */
} millstock_moment;

/* At the start of the result's job. MILLSTOCK_GOAL_BLANK is the quickest goal that serves.
 * Thread-safe. Gives `*timeline`. */
MILLSTOCK_API millstock_status millstock_result_timeline(const millstock_result* result,
                                                         const millstock_timeline_options* options,
                                                         const millstock_control* control,
                                                         millstock_timeline** timeline, millstock_error* error);

/* At the start of a program that goes on from a snapshot of `stock`, with its tools. Each file and each tool change
 * starts an operation.
 * Thread-safe. Gives `*timeline`. */
MILLSTOCK_API millstock_status millstock_timeline_create(const millstock_stock* stock, const millstock_program* program,
                                                         const millstock_timeline_options* options,
                                                         const millstock_control* control,
                                                         millstock_timeline** timeline, millstock_error* error);

/* A snapshot, which shares the stock and the keyframes. One thread may read it while another seeks in the original;
 * and to restore it is to go on with it in the original's place.
 * Thread-safe. Gives `*copy`. */
MILLSTOCK_API millstock_status millstock_timeline_copy(const millstock_timeline* timeline, millstock_timeline** copy,
                                                       millstock_error* error);
/* Thread-safe. Gives nothing. */
MILLSTOCK_API millstock_status millstock_timeline_describe(const millstock_timeline* timeline,
                                                           millstock_timeline_info* info, millstock_error* error);
/* Thread-safe. Gives `*program`. */
MILLSTOCK_API millstock_status millstock_timeline_program(const millstock_timeline* timeline,
                                                          millstock_program** program, millstock_error* error);
/* Thread-safe. Lends. */
MILLSTOCK_API millstock_status millstock_timeline_operation(const millstock_timeline* timeline, size_t index,
                                                            millstock_operation* operation, millstock_error* error);

/* Switches an operation on or off, and stays at the same point of the program, or at the next that plays.
 * Needs `timeline` to itself. Gives nothing. */
MILLSTOCK_API millstock_status millstock_timeline_enable(millstock_timeline* timeline, size_t operation, int enabled,
                                                         const millstock_control* control, millstock_error* error);

/* A time beyond either end is that end. To play at any speed, forward or back, advance by speed * the frame's time.
 * Needs `timeline` to itself. Gives nothing. */
MILLSTOCK_API millstock_status millstock_timeline_seek(millstock_timeline* timeline, double time,
                                                       const millstock_control* control, millstock_error* error);
/* Needs `timeline` to itself. Gives nothing. */
MILLSTOCK_API millstock_status millstock_timeline_advance(millstock_timeline* timeline, double seconds,
                                                          const millstock_control* control, millstock_error* error);

/* To a fraction of a move, from 0 to 1. One that is switched off stands for the start of the next that is not.
 * Needs `timeline` to itself. Gives nothing. */
MILLSTOCK_API millstock_status millstock_timeline_seek_move(millstock_timeline* timeline, size_t move, double fraction,
                                                            const millstock_control* control, millstock_error* error);
/* Needs `timeline` to itself. Gives nothing. */
MILLSTOCK_API millstock_status millstock_timeline_seek_operation(millstock_timeline* timeline, size_t operation,
                                                                 const millstock_control* control,
                                                                 millstock_error* error);

/* To the start of the first move that the line makes or calls; or that the next such line does. `file` is a path as the
 * program has it, or the last part of one; null is the first file.
 * Needs `timeline` to itself. Gives nothing. */
MILLSTOCK_API millstock_status millstock_timeline_seek_line(millstock_timeline* timeline, const char* file,
                                                            uint32_t line, const millstock_control* control,
                                                            millstock_error* error);

/* Where it stands; and any other time, which cuts nothing.
 * Thread-safe. Gives nothing. */
MILLSTOCK_API millstock_status millstock_timeline_moment(const millstock_timeline* timeline, millstock_moment* moment,
                                                         millstock_error* error);
/* Thread-safe. Gives nothing. */
MILLSTOCK_API millstock_status millstock_timeline_moment_at(const millstock_timeline* timeline, double time,
                                                            millstock_moment* moment, millstock_error* error);

/* A snapshot, with the tools and the placement of the moment. Cutting it is a trial, which the timeline never sees.
 * Thread-safe. Gives `*stock`. */
MILLSTOCK_API millstock_status millstock_timeline_stock(const millstock_timeline* timeline, millstock_stock** stock,
                                                        millstock_error* error);
/* Needs `timeline` to itself. Frees it. */
MILLSTOCK_API void millstock_timeline_free(millstock_timeline* timeline);

/* ---- The path and the tool, for drawing ---- */

/* The last three are those of the segment that it ends or, for a line's first, that it starts. It never grows. */
typedef struct millstock_path_point {
  double time;
  float position[3]; /* of the tip, in the blank's frame */
  float feed;        /* mm/min; 0 in a rapid */
  uint32_t move, kind;
} millstock_path_point;

/* Each is all rapid or all feed, and has no gap in space or in time. The arrays live as long as the polylines. */
typedef struct millstock_polylines millstock_polylines;

typedef struct millstock_polylines_info {
  size_t size;
  size_t line_count, point_count;
  const size_t* starts; /* line i has the points from starts[i] up to starts[i + 1] */
  const millstock_path_point* points;
} millstock_polylines_info;

/* Of the operations that are switched on, within `tolerance` (default 0.01), and without assumed positions.
 * Thread-safe. Gives `*polylines`. */
MILLSTOCK_API millstock_status millstock_timeline_polylines(const millstock_timeline* timeline, double tolerance,
                                                            const millstock_control* control,
                                                            millstock_polylines** polylines, millstock_error* error);
/* Thread-safe. Lends. */
MILLSTOCK_API millstock_status millstock_polylines_describe(const millstock_polylines* polylines,
                                                            millstock_polylines_info* info, millstock_error* error);
/* Needs `polylines` to itself. Frees it. */
MILLSTOCK_API void millstock_polylines_free(millstock_polylines* polylines);

enum { MILLSTOCK_PART_FLUTES = 0, MILLSTOCK_PART_SHANK = 1, MILLSTOCK_PART_HOLDER = 2 };

/* A part of one of the stock's tools as it is checked, with normals: the tip at the origin, and the axis along +Z. It
 * is closed once equal vertices are joined, and empty if the tool has no such part.
 * Thread-safe. Gives `*mesh`. */
MILLSTOCK_API millstock_status millstock_stock_tool_mesh(const millstock_stock* stock, int32_t tool, uint32_t part,
                                                         millstock_mesh** mesh, millstock_error* error);

#ifdef __cplusplus
}
#endif

#endif
