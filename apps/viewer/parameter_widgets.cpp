#include "apps/viewer/parameter_widgets.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include <imgui.h>
#include <imgui_stdlib.h>

namespace flinch::viewer {
namespace {

constexpr float label_width = 92;
constexpr float switch_width = 36;
constexpr float nested_indent = 10;

/// The controls for one parameter, which fill the rest of its row.
struct Row {
    Range usual;
    std::string unit;
    const EditContext& context;
    Vec2 frame = context.frame;

    /// Sliders side by side. Ctrl and a click types any value.
    static bool sliders(std::initializer_list<double*> values, Range range, const std::string& format,
                        float margin = 0) {
        const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
        const float width =
            (ImGui::GetContentRegionAvail().x - margin + gap) / static_cast<float>(values.size()) - gap;
        bool changed = false;
        int index = 0;
        for (double* value : values) {
            if (index > 0) ImGui::SameLine(0, gap);
            ImGui::PushID(index++);
            ImGui::SetNextItemWidth(width);
            changed |=
                ImGui::SliderScalar("", ImGuiDataType_Double, value, &range.min, &range.max, format.c_str());
            ImGui::PopID();
        }
        return changed;
    }

    /// A button that asks to switch between pixels and percentages.
    static bool unit_switch(bool is_percent) {
        ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
        return ImGui::Button(is_percent ? "%###unit" : "px###unit", {-FLT_MIN, 0});
    }

    static Length in_unit(Length length, bool as_percent, double whole) {
        if (length.is_percent == as_percent) return length;
        return as_percent ? percent(length.value * 100 / whole) : Length(length.value * whole / 100);
    }

    [[nodiscard]] Range range_of(Length length, double whole) const {
        return length.is_percent ? usual : Range{usual.min * whole / 100, usual.max * whole / 100};
    }

    static bool choose(std::size_t& index, std::span<const std::string_view> names) {
        bool changed = false;
        ImGui::SetNextItemWidth(-FLT_MIN);
        if (!ImGui::BeginCombo("", index < names.size() ? std::string(names[index]).c_str() : "drawn"))
            return false;
        for (std::size_t i = 0; i < names.size(); ++i) {
            if (ImGui::Selectable(std::string(names[i]).c_str(), i == index)) {
                index = i;
                changed = true;
            }
        }
        ImGui::EndCombo();
        return changed;
    }

    bool operator()(double& value) const {
        return sliders({&value}, usual, (usual.max < 100 ? "%.2f " : "%.0f ") + unit);
    }
    bool operator()(Vec2& pair) const { return sliders({&pair.x, &pair.y}, usual, "%.0f"); }
    bool operator()(Color& color) const {
        return sliders({&color.red, &color.green, &color.blue}, usual, "%.2f");
    }

    bool operator()(Length& length) const {
        const double whole = std::min(frame.x, frame.y);
        const bool changed = sliders({&length.value}, range_of(length, whole),
                                     unit.ends_with("/s") ? "%.1f /s" : "%.2f", switch_width);
        if (!unit_switch(length.is_percent)) return changed;
        length = in_unit(length, !length.is_percent, whole);
        return true;
    }

    bool operator()(Point& point) const {
        point.y = in_unit(point.y, point.x.is_percent, frame.y);
        Range range = range_of(point.x, std::max(frame.x, frame.y));
        if (point.z && !point.x.is_percent) range.min = -range.max;  // A model lies about its origin.
        const bool changed =
            sliders({&point.x.value, &point.y.value}, range, point.z ? "%.3g" : "%.1f", switch_width);
        if (!unit_switch(point.x.is_percent)) return changed;
        point.x = in_unit(point.x, !point.x.is_percent, frame.x);
        point.y = in_unit(point.y, point.x.is_percent, frame.y);
        return true;
    }

    bool operator()(Dimensions& size) const {
        Point corner{size.width, size.height};
        const bool changed = (*this)(corner);
        size = {corner.x, corner.y};
        return changed;
    }

    /// A long one is folded away until it is wanted.
    bool operator()(Described auto& nested) const {
        ImGui::SetNextItemOpen(schema_of(nested).parameters.size() <= 2, ImGuiCond_Once);
        if (!ImGui::TreeNodeEx("##nested",
                               ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_SpanAvailWidth))
            return false;
        ImGui::Indent(nested_indent);
        const bool changed = edit(nested, context);
        ImGui::Unindent(nested_indent);
        return changed;
    }

    template <class Enum>
        requires std::is_enum_v<Enum>
    bool operator()(Enum& choice) const {
        auto index = static_cast<std::size_t>(choice);
        if (!choose(index, names_of(choice))) return false;
        choice = static_cast<Enum>(index);
        return true;
    }

    bool operator()(Profile& profile) const {
        Profile::Shape shape = profile.shape();
        if (!(*this)(shape)) return false;
        profile = shape;
        return true;
    }

    bool operator()(bool& flag) const { return ImGui::Checkbox("", &flag); }

    bool operator()(Spring& spring) const {
        const float half = ImGui::GetContentRegionAvail().x / 2;
        const bool changed = sliders({&spring.stiffness}, {1, usual.max}, "stiff %.0f", half);
        ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
        ImGui::PushID("damping");
        const bool damped = sliders({&spring.damping}, {0, 2 * std::sqrt(usual.max)}, "damp %.1f");
        ImGui::PopID();
        return changed || damped;
    }

    bool operator()(Direction& direction) const {
        static constexpr std::array<std::string_view, 3> kinds{"normal", "stretch", "a vector"};
        std::size_t kind = direction.kind;
        const bool changed = choose(kind, kinds);
        if (changed)
            direction =
                kind == Direction::along ? Direction(0, 1, 0) : Direction(static_cast<Direction::Kind>(kind));
        if (direction.kind != Direction::along) return changed;
        ImGui::SetCursorPosX(label_width);
        return sliders({&direction.vector.x, &direction.vector.y, &direction.vector.z}, usual, "%.2f") ||
               changed;
    }

    template <class AnyKey>
    bool operator()(const std::vector<AnyKey>& keys) const {
        ImGui::TextDisabled("%zu key%s", keys.size(), keys.size() == 1 ? "" : "s");
        return false;
    }

    /// A path to type, which Enter loads.
    bool operator()(std::optional<MapImage>& image) const {
        std::string name(image ? image->name() : "");
        ImGui::SetNextItemWidth(-FLT_MIN);
        if (!ImGui::InputTextWithHint("##path", "a picture's path", &name,
                                      ImGuiInputTextFlags_EnterReturnsTrue))
            return false;
        const auto loaded = name.empty() ? std::nullopt : context.load_image(name);
        if (!name.empty() && !loaded) return false;
        image = loaded;
        return true;
    }

    bool operator()(MapImage& image) const {
        std::optional typed = image;
        const bool changed = (*this)(typed) && typed;
        image = typed.value_or(image);
        return changed;
    }

    template <class T>
    bool operator()(std::optional<T>& value) const {
        bool is_set = value.has_value();
        const bool toggled = ImGui::Checkbox("##set", &is_set);
        if (toggled) value = is_set ? std::optional(starting_value(T{})) : std::nullopt;
        ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
        if (!value) ImGui::TextDisabled("not set");
        return (value && (*this)(*value)) || toggled;
    }

    [[nodiscard]] double starting_value(double) const { return std::round((usual.min + usual.max) / 2); }
    [[nodiscard]] Vec2 starting_value(Vec2) const { return frame; }
    static auto starting_value(auto fresh) { return fresh; }
};

}  // namespace

bool edit(Record record, const EditContext& context) {
    bool changed = false;
    for (const Parameter& parameter : record.schema().parameters) {
        const std::string name(parameter.name);
        ImGui::PushID(name.c_str());
        ImGui::AlignTextToFramePadding();
        ImGui::TextUnformatted(name.c_str());
        if (ImGui::IsItemHovered()) ImGui::SetTooltip("%s", std::string(parameter.help).c_str());
        ImGui::SameLine(label_width);
        changed |= record.visit(parameter, Row{parameter.usual, std::string(parameter.unit), context});
        ImGui::PopID();
    }
    return changed;
}

}  // namespace flinch::viewer
