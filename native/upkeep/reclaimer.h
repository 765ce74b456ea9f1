// Gives back the space of files that the manifest no longer lists, once no reader can be in them.
//
// Readers lock the current side of their slot. The sides flip only when nobody holds the other one,
// so after two flips, every read that began before them has ended. A reader that is stopped holds
// up nothing but this.
#pragma once

#include "storage/store.h"

namespace rockchuck::upkeep {

// Only for the maintainer, while it has no read or new file of its own.
class Reclaimer {
public:
  explicit Reclaimer(storage::Store& store) : store_(store) {}

  // False if some files must wait for a reader.
  bool reclaim();

private:
  struct Retired {
    std::string name;
    uint64_t free_at; // the number of flips
  };

  void find_retired();
  bool flip();
  void remove(const std::string& name) const;

  storage::Store& store_;
  uint64_t generation_seen_ = 0;
  std::vector<Retired> retired_;
};

} // namespace rockchuck::upkeep
