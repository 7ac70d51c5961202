#pragma once

#include <string>
#include <string_view>

namespace flinch::io {

/// Text from a field that names no encoding, as UTF-8 with no control characters or padding. By the Metadata
/// Working Group's rule, what is not valid UTF-8 is in the Western code page.
std::string field_text(std::string_view bytes);

/// A date as Exif, XMP or PNG writes it, in the form of Metadata::date. Empty if it is none.
std::string iso_date(const std::string& text);

/// "2024:05:17 09:30:00", from the form of Metadata::date.
std::string exif_date(const std::string& iso);

/// "+02:00", or empty if the date has no zone.
std::string zone_of(const std::string& iso);

}  // namespace flinch::io
