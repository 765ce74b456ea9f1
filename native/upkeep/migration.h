// Brings an index of an earlier format to the newest.
#pragma once

#include "commit/writer.h"

namespace rockchuck::upkeep {

// For the only handle, while it is opening. Every segment and log is written again as a new sealed
// segment, and one swap of the manifest commits them all. Until that swap the old files are as they
// were, so after a failure, a kill or a power cut the index is whole in one format or the other.
void migrate(storage::Store& store, commit::Writer& writer);

} // namespace rockchuck::upkeep
