#include "cli/flags.hpp"

#include <cstdlib>

#include "millstock.h"

namespace millstock::cli {

void describe_flags(CLI::App& app, Request& request) {
  app.set_version_flag("--version", millstock_version());
  app.allow_windows_style_options(false);  // a path may start with a slash
  app.require_subcommand(1);
  CLI::App* run = app.add_subcommand("run", "Cut the stock");
  CLI::App* path = app.add_subcommand("path", "Interpret the program, and cut nothing");
  for (CLI::App* command : {run, path}) {
    command->add_option("JOB", request.job, "A job file (.toml), a CAMotics project (.camotics) or a program")
        ->required();
    command->add_option("--dialect", request.dialect, "auto, linuxcnc, grbl, fanuc, haas, mach or apt");
    command->add_flag("--block-delete", request.block_delete, "Skip lines that start with /");
    command->add_option("--tool", request.tools, "A tool, such as 1:flat:6 or 2:vbit:12:angle=90; may be repeated")
        ->allow_extra_args(false)
        ->option_text("[N:]SHAPE:DIAMETER[:KEY=VALUE]...");
    command
        ->add_option("--tool-library", request.tool_libraries,
                     "Tools from .tbl, .json, .tools, .fctl or .fctb; may be repeated")
        ->allow_extra_args(false);
    command->add_option("--tool-table-units", request.tool_table_units,
                        "Of a .tbl: mm or inch; default: the program's");
    command->add_flag("--json", request.json, "Print the result as one JSON object");
  }
  run->callback([&] { request.cut = true; });
  const CLI::Validator positive(
      [](const std::string& text) {
        return std::strtod(text.c_str(), nullptr) > 0 ? "" : "'" + text + "' is not a number above 0";
      },
      "");
  const auto numbers = [&](const char* name, auto& values, int count, const char* form, const char* help) {
    return run->add_option(name, values, help)
        ->delimiter(',')
        ->expected(count)
        ->allow_extra_args(false)
        ->option_text(form);
  };
  CLI::Option* box = numbers("--box", request.box, 6, "X0,Y0,Z0,X1,Y1,Z1", "The stock, between two corners");
  CLI::Option* cylinder = numbers("--cylinder", request.cylinder, 7, "X0,Y0,Z0,X1,Y1,Z1,DIAMETER",
                                  "The stock, as round bar between two centres")
                              ->excludes(box);
  run->add_option("--stock", request.stock, "The stock, as a closed .stl or .obj in mm, or as one that was saved")
      ->excludes(box, cylinder);
  run->add_option("--design", request.design, "The part to compare with, as a closed .stl or .obj in mm");
  run->add_option("--ignore", request.ignore, "Kinds of finding that do not count")->option_text("KIND,...");
  run->add_option("--loose-pieces", request.loose_pieces, "warn or fail");
  run->add_option("--resolution", request.resolution, "Width of a cell, in mm")->check(positive);
  run->add_option("--tolerance", request.tolerance, "In mm; contact or deviation below it is no finding")
      ->check(positive);
  run->add_option("--model", request.model, "auto, heightfield or voxel");
  run->add_option("--backend", request.backend, "cpu, or cuda for an NVIDIA GPU");
  run->add_option("--simd", request.simd, "avx512, avx2, sse2, neon or scalar; default: the fastest");
  run->add_option("--threads", request.threads, "Default, or 0: every core")
      ->check(CLI::Range(0, 65536))
      ->option_text("N");
  run->add_flag("--no-checks", request.no_checks, "Cut without looking for findings");
  run->add_flag("--measure", request.measure, "Report the volume, bounds and pieces that are left");
  run->add_option("--mesh", request.meshes, "Write the stock as .stl, .ply, .obj or .glb; may be repeated")
      ->allow_extra_args(false);
  run->add_option("--simplify", request.simplify, "Write meshes with fewer triangles, within this many mm")
      ->check(positive)
      ->needs("--mesh");
  run->add_option("--save-stock", request.saved_stock, "Save what is left, for --stock or a job's [stock]");
  run->add_option("--report", request.report, "Write a report as one page of .html");
  run->add_option("--junit", request.junit, "Write the verdict and the findings as JUnit .xml");
  run->add_option("--cutting-data", request.cutting_data, "Write each move's volume, rate and engagement as .csv");
  run->add_option("--spacing", request.spacing, "Of the rows of cutting data along each move, in mm")
      ->check(positive)
      ->needs("--cutting-data");
  run->add_option("--image", request.image, "Write a picture of the stock as .png");
  numbers("--image-size", request.image_size, 2, "WIDTH,HEIGHT", "In pixels; default 1600,1200");
  numbers("--view", request.view, 3, "X,Y,Z", "From the part toward the viewer; 0,0,1 looks down");
}

}  // namespace millstock::cli
