// The command line's grammar. Only this file includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <limits>
#include <map>

#include "cli/commands.hpp"

namespace blasalt::cli {
namespace {

constexpr int kLargestInt = std::numeric_limits<int>::max();
constexpr int kMostRandomShapes = 100000;

/// Accepts text of at most `longest` characters, all from `letters`, and also each of `words`.
CLI::Validator spelled_with(const std::string& letters, std::size_t longest, const std::string& expectation,
                            const std::vector<std::string>& words = {}) {
  return {[=](const std::string& text) {
            const bool spelled =
                !text.empty() && text.size() <= longest && text.find_first_not_of(letters) == std::string::npos;
            return spelled || std::ranges::count(words, text) > 0 ? "" : "'" + text + "' must be " + expectation;
          },
          ""};
}

void add_selection(CLI::App& command, bench::Selection& selection) {
  command.add_option("-f,--filter", selection.filter, "Regular expression, searched for in 'gemm Sgemm 64x64x64 NN'");
  command.add_option("--types", selection.types, "Some of the letters HSDCZ")
      ->check(spelled_with("HSDCZ", std::string::npos, "some of the letters HSDCZ"));
  command.add_option("--size", "Shapes to time in place of the table's")
      ->type_name("N|MxN|NxK|MxNxK[xBATCH],...")
      ->delimiter(',')
      ->take_all()
      ->each([&selection](const std::string& text) { selection.shapes.push_back(bench::parse_shape(text)); });
  command
      .add_option(
          "--ops", selection.ops,
          "Transpositions of A and B; NN by default, also TN for level 2 and geam, and random for random shapes")
      ->delimiter(',')
      ->check(CLI::IsMember({"NN", "NT", "NC", "TN", "TT", "TC", "CN", "CT", "CC"}));
  command.add_option("--inc", selection.increments, "Increments of the vectors; 1 by default")
      ->delimiter(',')
      ->check(CLI::Range(1, kLargestInt) | CLI::Range(-kLargestInt, -1));
  CLI::Option* random =
      command.add_option("--random", selection.random_shapes, "Time this many shapes with log-uniform m, n and k")
          ->check(CLI::Range(1, kMostRandomShapes));
  command.add_option("--max-size", selection.largest_random_size, "The largest random size")
      ->check(CLI::Range(1, kLargestInt))
      ->capture_default_str()
      ->needs(random);
  command.add_option("--seed", selection.seed, "The seed of the random shapes")->capture_default_str()->needs(random);
}

CLI::App* add_bench(CLI::App& app, BenchOptions& options) {
  static const std::map<std::string, bench::Interface> interfaces = {
      {"views", bench::Interface::Views}, {"blas", bench::Interface::Overloads}, {"c", bench::Interface::C}};
  CLI::App* command = app.add_subcommand(
      "bench", "Time blasalt beside cuBLAS, or beside OpenBLAS on the CPU. Fails if any answers disagree");
  add_selection(*command, options.selection);
  command->add_option("--device", options.device, "auto (the default), cpu, gpu, or a GPU's number")
      ->check(spelled_with("0123456789", std::numeric_limits<int>::digits10, "auto, cpu, gpu, or a GPU's number",
                           {"auto", "cpu", "gpu"}));
  command
      ->add_option_function<std::string>(
          "--interface", [&options](const std::string& name) { options.interface = interfaces.at(name); },
          "Call products on views, by the blas overloads (the default), or as all else is called: by the C library")
      ->check(CLI::IsMember(interfaces));
  command->add_flag("--pedantic", options.pedantic, "Run blasalt in pedantic mode, on the native engine");
  command->add_option("--rounds", options.rounds, "Samples for each median; 7 by default, and 3 for slow cases")
      ->check(CLI::Range(1, kLargestInt));
  command->add_flag("--details", options.details, "Add the planner's choices to the table");
  command->add_option("--csv", options.csv, "Write a row for each case to this file")->type_name("FILE");
  command->add_option("--svg", options.svg, "Draw rate against size in this file")->type_name("FILE");
  return command;
}

int run(int argc, char** argv) {
  CLI::App app("blasalt, an open drop-in for cuBLAS", "blasalt");
  app.set_version_flag("--version", version());
  app.require_subcommand(1);
  app.add_subcommand("info", "Show the version, the devices and their engines");
  BenchOptions options;
  const CLI::App* bench = add_bench(app, options);
  CLI11_PARSE(app, argc, argv);
  return bench->parsed() ? run_bench(options) : run_info();
}

}  // namespace
}  // namespace blasalt::cli

int main(int argc, char** argv) try { return blasalt::cli::run(argc, argv); } catch (const std::exception& error) {
  std::cerr << "blasalt: " << error.what() << '\n';
  return EXIT_FAILURE;
}
