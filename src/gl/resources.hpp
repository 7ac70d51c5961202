#pragma once

#include "gl/frame_data.hpp"
#include "gl/map_pool.hpp"
#include "gl/programs.hpp"

namespace flinch::gl {

/// What drawing pictures and drawing surfaces share.
struct Resources {
    explicit Resources(const Context& owner)
        : context(owner),
          programs(owner),
          maps(owner),
          table_(owner, table_unit, {GL_RGBA32F, GL_RGBA, GL_FLOAT}) {}

    /// Uploads and binds `data.table`.
    Status upload_table() {
        if (data.table.size() > std::min(context.gl.array_capacity(), FrameData::most_entries)) {
            return error(ErrorCode::over_limit,
                         "the live effects and their drawn profiles are more than this GPU can hold");
        }
        table_.reserve(data.table.size());
        table_.write<Float4>(0, data.table);
        return {};
    }

    const Context& context;
    Programs programs;
    MapPool maps;
    FrameData data;

private:
    ArrayTexture table_;
};

}  // namespace flinch::gl
