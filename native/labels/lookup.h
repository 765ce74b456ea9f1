// Labels by document and by segment, read straight from the segments. Both results are sorted.
#pragma once

#include "segment/segment_list.h"

namespace rockchuck::labels {

std::vector<std::string> labels_of(const segment::SegmentList& segments, segment::Place place);

// Every label with this prefix that a document of the segment may have. Padding follows the prefix.
std::vector<std::string> label_names(const segment::SegmentList& segments, size_t segment,
                                     std::string_view prefix = {});

} // namespace rockchuck::labels
