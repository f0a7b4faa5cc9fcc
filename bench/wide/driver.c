/* Times one feature through the C interface, as features.py does from Python: driver JOB FEATURE. Prints seconds,
 * and the most kilobytes that the process has held. */
#define _POSIX_C_SOURCE 200809L /* NOLINT: for clock_gettime */
#include <math.h>
#include <millstock.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { STEPS = 200 };

static const millstock_control one = {.size = sizeof one, .threads = 1};
static millstock_error error;
static const char* feature;

static int is(const char* name) { return strcmp(feature, name) == 0; }

static void must(millstock_status status) {
  if (status == MILLSTOCK_OK) return;
  fprintf(stderr, "%s\n", error.message);
  exit(2);
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* getrusage would count the parent's memory too. */
static long peak_kilobytes(void) {
  char line[256] = "";
  FILE* status = fopen("/proc/self/status", "r");
  while (status != NULL && fgets(line, sizeof line, status) != NULL && strncmp(line, "VmHWM:", 6) != 0) continue;
  if (status != NULL) fclose(status);
  return strtol(line + 6, NULL, 10);
}

/* Nothing is freed, since the process ends with its one feature. */
static void* room(size_t bytes) {
  static void* blocks[8];
  static size_t count;
  return blocks[count++] = malloc(bytes + 1);
}

/* Returns whether that was all of the feature. */
static int write_output(const millstock_result* result, const millstock_stock* stock) {
  char path[16];
  millstock_mesh* mesh = NULL;
  snprintf(path, sizeof path, "out.%s", feature);
  const int exports = is("stl") || is("ply") || is("obj") || is("glb");
  if (exports || is("png")) must(millstock_stock_mesh(stock, &one, &mesh, &error));
  if (exports) must(millstock_mesh_write(mesh, path, &one, &error));
  if (is("png")) must(millstock_mesh_write_picture(mesh, path, NULL, &one, &error));
  if (is("html")) must(millstock_result_write_report(result, path, &one, &error));
  if (is("data")) must(millstock_result_write_cuts(result, "out.csv", &one, &error));
  if (is("save") || is("load")) must(millstock_stock_save(stock, "out.stock", &one, &error));
  return exports || is("png") || is("html") || is("data") || is("save") || is("cut") || is("check") || is("compare");
}

static double time_query(const millstock_stock* stock) {
  millstock_stock_info info = {.size = sizeof info};
  must(millstock_stock_describe(stock, &info, &error));
  const size_t side = (size_t)ceil((info.max[0] - info.min[0]) / (2 * info.resolution)), count = side * side;
  float *points = room(12 * count), *origins = room(12 * count), *ways = room(12 * count), *plan = room(8 * count);
  for (size_t i = 0; i < count; ++i) {
    const size_t row = i / side;
    const float at[3] = {(float)(2 * info.resolution * (double)(i % side)), (float)(2 * info.resolution * (double)row),
                         -3};
    const float origin[3] = {at[0] - 5, at[1] - 5, 7}, way[3] = {1, 1, -2};
    memcpy(points + 3 * i, at, 12);
    memcpy(origins + 3 * i, origin, 12);
    memcpy(ways + 3 * i, way, 12);
    memcpy(plan + 2 * i, at, 8);
  }
  void* out = room(sizeof(millstock_hit) * count);
  const size_t texels[3] = {side / 2, side / 2, 32};
  const double level[3] = {0, 0, -3}, up[3] = {0, 0, 1}, middle[3] = {info.max[0] / 2, info.max[1] / 2, 0};
  millstock_mesh* mesh = NULL;
  millstock_chunks* chunks = NULL;
  millstock_intervals* intervals = NULL;
  millstock_section* section = NULL;
  millstock_stock* other = NULL;
  if (is("simplify")) must(millstock_stock_mesh(stock, NULL, &mesh, &error));
  const size_t samples = is("field") ? texels[0] * texels[1] * texels[2] : 0;
  float* values = room(samples * sizeof *values);
  const millstock_field field = {.size = sizeof field, .values = values, .shape = {texels[0], texels[1], texels[2]}};
  if (is("field")) must(millstock_stock_sample(stock, info.min, info.max, texels, NULL, out, &error));
  for (size_t i = 0; i < samples; ++i) values[i] = ((const uint8_t*)out)[i];

  const double start = now();
  if (is("mesh")) must(millstock_stock_mesh(stock, &one, &mesh, &error));
  if (is("simplify")) must(millstock_mesh_simplify(mesh, 0.01, &one, &(millstock_mesh*){NULL}, &error));
  if (is("chunks")) must(millstock_stock_changed_chunks(stock, NULL, &one, &chunks, &error));
  if (is("rays")) must(millstock_stock_cast_rays(stock, origins, ways, count, &one, out, &error));
  if (is("intervals")) must(millstock_stock_trace_rays(stock, origins, ways, count, &one, &intervals, &error));
  if (is("contains")) must(millstock_stock_contains(stock, points, count, &one, out, &error));
  if (is("heights")) must(millstock_stock_heights_at(stock, plan, count, &one, out, &error));
  if (is("sample")) must(millstock_stock_sample(stock, info.min, info.max, texels, &one, out, &error));
  if (is("section")) must(millstock_stock_section(stock, level, up, &one, &section, &error));
  if (is("recut")) must(millstock_stock_recut(stock, info.min, middle, info.resolution / 2, &one, &other, &error));
  if (is("field")) must(millstock_field_mesh(&field, 127.5F, &one, &mesh, &error));
  if (is("load")) must(millstock_stock_load("out.stock", &one, &other, &error));
  return now() - start;
}

/* What starts from the blank, or needs the moves. */
static double time_replay(const millstock_result* result, const millstock_stock* stock) {
  millstock_timeline* timeline = NULL;
  millstock_program* program = NULL;
  millstock_stock* shown = NULL;
  millstock_timeline_info info = {.size = sizeof info};
  millstock_program_info totals = {.size = sizeof totals};
  must(millstock_result_timeline(result, NULL, &one, &timeline, &error));
  must(millstock_timeline_describe(timeline, &info, &error));
  must(millstock_timeline_stock(timeline, &shown, &error));
  must(millstock_result_program(result, &program, &error));
  must(millstock_program_describe(program, &totals, &error));
  const size_t count = is("singly") ? totals.move_count / 10 : 0;
  millstock_move* moves = room(count * sizeof *moves);
  must(millstock_program_read_moves(program, 0, count, moves, sizeof *moves, &error));

  const double start = now();
  if (is("subtract")) must(millstock_stock_subtract(shown, stock, &one, &error));
  if (is("swept")) must(millstock_stock_sweep_program(stock, program, 0, totals.move_count, &one, &shown, &error));
  for (size_t i = 0; i < count; ++i) must(millstock_stock_cut(shown, moves + i, 1, sizeof *moves, &one, &error));
  for (int step = 0; step < STEPS && is("seek"); ++step)
    must(millstock_timeline_seek(timeline, info.duration * fmod(step * 0.618, 1), &one, &error));
  for (int step = 0; step < STEPS && is("play"); ++step) {
    millstock_stock* next = NULL;
    millstock_chunks* chunks = NULL;
    must(millstock_timeline_advance(timeline, info.duration / STEPS, &one, &error));
    must(millstock_timeline_stock(timeline, &next, &error));
    must(millstock_stock_changed_chunks(next, shown, &one, &chunks, &error));
    millstock_chunks_free(chunks);
    millstock_stock_free(shown);
    shown = next;
  }
  return now() - start;
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  feature = argv[2];
  const millstock_run_options options = {.size = sizeof options,
                                         .goal = is("path") ? MILLSTOCK_GOAL_PATH : MILLSTOCK_GOAL_STOCK,
                                         .no_checks = !is("check") && !is("compare") && !is("html"),
                                         .cutting_data = is("data")};
  millstock_job* job = NULL;
  millstock_result* result = NULL;
  millstock_stock* stock = NULL;
  const double start = now();
  must(millstock_job_load(argv[1], &job, &error));
  must(millstock_job_run(job, &options, &one, &result, &error));
  if (!is("path")) must(millstock_result_stock(result, &stock, &error));
  const int whole = is("path") || write_output(result, stock);
  const int replays = is("play") || is("seek") || is("singly") || is("subtract") || is("swept");
  const double seconds = whole ? now() - start : replays ? time_replay(result, stock) : time_query(stock);
  printf("%.6f %ld\n", seconds, peak_kilobytes());
  return 0;
}
