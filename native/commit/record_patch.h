// Changes some of a stored document's top-level fields.
#pragma once

#include "commit/record_encoder.h"

namespace rockchuck::commit {

// Writes `old` to `out`, with each field of `patch` in the place of its namesake or else at the
// end. A null in `patch` removes a field. LIMIT if the result is too large.
void apply_patch(ByteReader old, ByteReader patch, const RecordEncoder& fields, Buffer& out);

} // namespace rockchuck::commit
