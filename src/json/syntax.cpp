#include "json/syntax.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include <flinch/limits.hpp>

#include "base/checks.hpp"

namespace flinch::json {
namespace {

constexpr const char* not_utf8 = "this is not UTF-8 text; save the scene as UTF-8";

/// Each takes up to a hundred bytes once parsed. A scene at the limit on effects may have 33 for each.
constexpr std::size_t most_values = limits::json_bytes / 8;

/// A pass that builds nothing. It finds what a plain parse would accept, or could not place.
class Checker final : public nlohmann::json_sax<Json> {
public:
    explicit Checker(std::string_view text) : text_(text) {}

    [[nodiscard]] const Status& status() const { return status_; }

    bool null() override { return end_value(); }
    bool boolean(bool) override { return end_value(); }
    bool number_integer(number_integer_t) override { return end_value(); }
    bool number_unsigned(number_unsigned_t) override { return end_value(); }
    bool number_float(number_float_t, const string_t&) override { return end_value(); }
    bool string(string_t&) override { return end_value(); }
    bool binary(binary_t&) override { return end_value(); }
    bool start_object(std::size_t) override { return enter({}); }
    bool start_array(std::size_t) override { return enter({.is_list = true}); }
    bool end_object() override { return leave(); }
    bool end_array() override { return leave(); }

    bool key(string_t& name) override {
        levels_.back().key = name;
        return levels_.back().keys.insert(name).second ||
               fail({ErrorCode::bad_syntax, "the key is given twice"});
    }

    bool parse_error(std::size_t offset, const std::string&,
                     const nlohmann::detail::exception& error) override {
        const std::string_view read = text_.substr(0, offset);
        const auto line = std::count(read.begin(), read.end(), '\n') + 1;
        const std::size_t column = read.size() - (read.rfind('\n') + 1);
        fail({ErrorCode::bad_syntax, explain(error.what(), read)});
        status_ =
            status_.error().within("line " + std::to_string(line) + ", column " + std::to_string(column));
        return false;
    }

private:
    struct Level {
        bool is_list = false;
        std::size_t index = 0;
        std::string key{};
        std::set<std::string> keys{};
    };

    /// Names the mistakes that people often make, and otherwise passes on the parser's own cause.
    [[nodiscard]] std::string explain(std::string_view what, std::string_view read) const {
        const std::string_view rest = text_.substr(read.empty() ? 0 : read.size() - 1);
        const std::size_t before = read.find_last_not_of(" \t\r\n", read.size() - 2);
        if (what.contains("ill-formed UTF-8")) return not_utf8;
        if (rest.starts_with("NaN") || rest.starts_with("Infinity"))
            return "got NaN or Infinity, expected a finite number";
        if ((rest.starts_with('}') || rest.starts_with(']')) && before < read.size() && read[before] == ',') {
            return "a comma comes before this closing bracket; remove the comma";
        }
        if (rest.starts_with('\'') || rest.starts_with("\xE2\x80"))
            return "JSON needs straight double quotes";
        const std::size_t cause = what.find(" - ");
        return std::string(
            what.substr(cause != std::string_view::npos ? cause + 3 : what.find("] ") + 2, 160));
    }

    bool enter(Level level) {
        if (levels_.size() == limits::json_depth) {
            return fail(
                {ErrorCode::over_limit, "nested deeper than the limit of " + to_text(limits::json_depth)});
        }
        levels_.push_back(std::move(level));
        return true;
    }

    bool leave() {
        levels_.pop_back();
        return end_value();
    }

    bool end_value() {
        if (levels_.empty()) return true;
        if (++values_ > most_values)
            return fail(
                {ErrorCode::over_limit, "over the limit of " + to_text(most_values) + " values in all"});
        levels_.back().key.clear();
        if (++levels_.back().index <= limits::effects) return true;
        return fail({ErrorCode::over_limit, "over the limit of " + to_text(limits::effects) + " items"});
    }

    bool fail(const Error& error) {
        std::string path;
        for (const Level& level : levels_) {
            if (level.is_list) path += "[" + std::to_string(level.index) + "]";
            if (!level.key.empty()) path += (path.empty() ? "" : ".") + level.key;
        }
        status_ = path.empty() ? error : error.within(path);
        return false;
    }

    std::string_view text_;
    std::vector<Level> levels_;
    std::size_t values_ = 0;
    Status status_;
};

}  // namespace

Result<Json> parse(std::string_view text) {
    if (text.size() > limits::json_bytes) {
        return Error{ErrorCode::over_limit,
                     "over the limit of " + to_text(limits::json_bytes >> 20) + " MiB"};
    }
    // The parser would take a zero byte, as UTF-16 has, for the end of the text.
    if (text.contains('\0')) return Error{ErrorCode::bad_syntax, not_utf8};
    constexpr bool ignore_comments = true;
    Checker checker(text);
    if (!Json::sax_parse(text, &checker, Json::input_format_t::json, true, ignore_comments)) {
        return checker.status().error();
    }
    return Json::parse(text, nullptr, false, ignore_comments);
}

}  // namespace flinch::json
