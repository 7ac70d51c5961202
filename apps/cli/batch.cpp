// Many inputs into one folder.
#include <algorithm>
#include <atomic>
#include <map>
#include <ranges>
#include <set>
#include <thread>

#include <fmt/core.h>

#include <flinch/cpu_renderer.hpp>

#include "apps/cli/job.hpp"
#include "apps/cli/output.hpp"
#include "apps/cli/progress_bar.hpp"
#include "io/model.hpp"

namespace flinch::cli {
namespace {

struct Item {
    std::string input;
    io::Path output;
    bool is_picture;  // Clips use every core by themselves, and models need OpenGL.
};

/// The input's own where it can be written, and otherwise one that loses little.
std::string extension_for(const Item& item, const RenderOptions& options) {
    if (options.format) return "." + *options.format;
    if (output_named(item.input)) return io::Path(item.input).extension();
    return item.is_picture || io::is_model(item.input) ? ".png" : ".mp4";
}

/// Gives each input an output of its own, or throws. An input that is named twice counts once.
std::vector<Item> plan_items(const RenderOptions& options, const std::vector<std::string>& inputs) {
    std::vector<Item> items;
    std::set<io::Path> seen;
    std::map<io::Path, int> uses;
    for (const std::string& input : inputs) {
        if (input == "-")
            throw UsageError("-: standard input has no name to give its output, so it cannot be in a batch");
        if (!seen.insert(io::Path(input).lexically_normal()).second) continue;
        Item& item = items.emplace_back(input, "", !io::is_model(input) && !io::is_clip(input));
        item.output = options.output / io::Path(input).stem() += extension_for(item, options);
        ++uses[item.output];
    }

    std::map<io::Path, std::string> owners;
    for (Item& item : items) {
        // a.bmp beside a.png becomes a.bmp.png.
        const io::Path name = io::Path(item.input).filename();
        if (uses[item.output] > 1 && name != item.output.filename())
            item.output = options.output / name += item.output.extension();
        if (const auto [owner, is_new] = owners.emplace(item.output, item.input); !is_new) {
            throw UsageError(fmt::format("{} and {} would both become {}; render them into different folders",
                                         owner->second, item.input, item.output.string()));
        }
    }
    return items;
}

/// An option that suits only some of the inputs or outputs is for those alone.
RenderOptions options_for(const Item& item, RenderOptions options) {
    options.input = item.input;
    options.output = item.output;
    options.may_number_frames = io::Sequence::named(item.input).has_value();
    const Output output = output_named(options).value_or(Output{});
    if (!output.takes_quality()) options.quality.reset();
    if (!output.container)
        std::tie(options.codec, options.preset, options.crf) =
            std::tuple(std::nullopt, std::nullopt, std::nullopt);
    if (!io::is_model(item.input))
        std::tie(options.texture, options.map, options.size) =
            std::tuple(std::nullopt, std::nullopt, std::nullopt);
    return options;
}

std::vector<io::Path> files_of(const std::string& input) {
    try {
        if (io::is_model(input)) return io::files_of_model(input);
        if (const auto sequence = io::Sequence::named(input)) {
            const auto file = [&](int number) { return sequence->file(number); };
            return sequence->existing() | std::views::transform(file) | std::ranges::to<std::vector>();
        }
    } catch (const io::FileError&) {  // NOLINT(bugprone-empty-catch): the input's own job reports it.
    }
    return {input};
}

class Batch {
public:
    Batch(const RenderOptions& options, const std::vector<Item>& items)
        : options_(options), scene_(options.scene, sources_), moment_(options.time) {
        // Clips and models run one at a time, so they go first.
        std::ranges::remove_copy_if(items, std::back_inserter(items_), &Item::is_picture);
        std::ranges::copy_if(items, std::back_inserter(items_), &Item::is_picture);
        // Finding a model's files takes as long as reading it, and nothing can be lost in a new folder.
        if (std::error_code unreadable; !std::filesystem::exists(options.output, unreadable)) return;
        for (const Item& item : items_) {
            for (const io::Path& file : files_of(item.input))
                sources_.add(file, "a file that the batch reads");
        }
        for (const Item& item : items_) sources_.protect_from(item.output);
    }

    /// Gives the number that failed.
    std::size_t run_all() {
        // They go one at a time until the moment is chosen, so that the same input always chooses it.
        while (next_ < items_.size() && (!items_[next_].is_picture || !moment_ || options_.backend == "gl"))
            run_one(items_[next_++], options_.threads);

        const std::size_t threads = CpuRenderer({.threads = options_.threads}).threads();
        const std::size_t count = std::min(threads, items_.size() - next_);
        std::vector<std::jthread> workers;
        while (workers.size() < count) {
            workers.emplace_back([&] {
                for (std::size_t i = next_++; i < items_.size(); i = next_++)
                    run_one(items_[i], static_cast<int>(threads / count));
            });
        }
        workers.clear();
        return failed_;
    }

private:
    void run_one(const Item& item, int threads) {
        try {
            RenderOptions options = options_for(item, options_);
            options.threads = threads;
            check_job(options);
            run({options, scene_, sources_, moment_, [&](double done) { show_progress(done); }});
        } catch (const std::exception& error) {
            const std::string cause = message_of(error);
            say(cause.starts_with(item.input + ":") ? cause : item.input + ": " + cause);
            ++failed_;
        }
        ++finished_;
        show_progress(0);
    }

    void show_progress(double of_next_item) {
        progress_.show((static_cast<double>(finished_) + of_next_item) / static_cast<double>(items_.size()));
    }

    const RenderOptions& options_;
    std::vector<Item> items_;
    Sources sources_;
    LoadedScene scene_;
    std::optional<double> moment_;
    ProgressBar progress_;
    std::atomic<std::size_t> next_ = 0;
    std::atomic<std::size_t> finished_ = 0;
    std::atomic<std::size_t> failed_ = 0;
};

}  // namespace

void render_batch(const RenderOptions& options, const std::vector<std::string>& inputs) {
    std::error_code error;
    const bool names_file = output_named(options.output) || io::can_write_model(options.output) ||
                            std::filesystem::is_regular_file(options.output, error);
    if (names_file)
        throw UsageError(options.output + ": several inputs need a folder for their outputs, such as out/");
    const std::vector<Item> items = plan_items(options, inputs);
    Batch batch(options, items);
    std::filesystem::create_directories(options.output, error);
    if (error) throw io::system_failure(options.output, "make the folder", error.value());
    if (const std::size_t failed = batch.run_all(); failed > 0)
        throw std::runtime_error(fmt::format("{} of {} inputs failed", failed, items.size()));
}

}  // namespace flinch::cli
