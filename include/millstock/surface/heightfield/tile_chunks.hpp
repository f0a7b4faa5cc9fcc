// The surface of a heightfield a tile at a time. The triangles are those of the whole mesh, except that level tiles
// are not joined.
#pragma once

#include <algorithm>
#include <iterator>
#include <memory>
#include <unordered_map>
#include <vector>

#include "millstock/surface/heightfield/changes.hpp"
#include "millstock/surface/heightfield/patch_mesher.hpp"
#include "millstock/surface/mesh_chunk.hpp"

namespace millstock::surface {

/// Makes a patch fit to draw: a vertex is split where its faces meet at a crease, or were made by different tools.
template <Labeller Label>
class VertexSplitter {
 public:
  explicit VertexSplitter(const Label& label) : label_(label) {}

  MeshChunk split(std::uint64_t id, const PatchMesher& mesher) {
    const std::vector<Float3>& positions = mesher.vertices();
    MeshChunk chunk{id, {}, mesher.triangles()};
    shares_.clear();
    latest_.assign(positions.size(), none);
    for (std::size_t i = 0; i < chunk.triangles.size(); ++i) {
      Triangle& triangle = chunk.triangles[i];
      const Float3 normal = area_normal(positions[triangle[0]], positions[triangle[1]], positions[triangle[2]]);
      const Face face{unit(normal), mesher.moves()[i], label_.tool_of(mesher.moves()[i])};
      for (std::uint32_t& corner : triangle) {
        corner = share_for(corner, face);
        add_to(shares_[corner].normal, normal);
      }
    }
    chunk.vertices.reserve(shares_.size());
    for (const Share& share : shares_) {
      const Float3& at = positions[share.source];
      chunk.vertices.push_back(
          {at, unit(share.normal), label_.depth_of(at, share.first.move), share.first.move, share.first.tool});
    }
    return chunk;
  }

 private:
  static constexpr float crease_cosine = 0.8F;
  static constexpr std::uint32_t none = 0xFFFFFFFF;

  struct Face {
    Float3 facing;
    std::uint32_t move;
    std::int32_t tool;
  };

  /// The faces at one vertex that are like the first of them.
  struct Share {
    Face first;
    std::uint32_t source, earlier;
    Float3 normal = {};
  };

  std::uint32_t share_for(std::uint32_t vertex, const Face& face) {
    for (std::uint32_t index = latest_[vertex]; index != none; index = shares_[index].earlier) {
      const Face& first = shares_[index].first;
      const float cosine =
          first.facing[0] * face.facing[0] + first.facing[1] * face.facing[1] + first.facing[2] * face.facing[2];
      if (cosine > crease_cosine && first.tool == face.tool) return index;
    }
    shares_.push_back({face, vertex, latest_[vertex]});
    return latest_[vertex] = std::uint32_t(shares_.size() - 1);
  }

  Label label_;
  std::vector<Share> shares_;
  std::vector<std::uint32_t> latest_;  // for each vertex, its last share; none if no face of this patch uses it
};

/// A tile's border takes in the vertices of the tiles beside it, so those are surveyed too.
class TileChunker {
 public:
  TileChunker(const Heightfield& stock, const Task& task)
      : stock_(stock), task_(task), margin_(weld_margin(stock)), seams_(stock) {}

  /// The tiles, which are in order and have changed since `since`, and those beside them whose borders have.
  std::vector<TilePlace> with_changed_borders(const std::vector<TilePlace>& changed, const Heightfield& since) {
    const std::vector<TilePlace> all = with_neighbours(changed);
    std::vector<TilePlace> beside;
    std::ranges::set_difference(all, changed, std::back_inserter(beside), {}, &TilePlace::id, &TilePlace::id);
    survey(beside, task_.part(0, 0.1));
    TileChunker before(since, task_);
    before.seams_ = seams_;
    before.survey(changed, task_.part(0.1, 0.2));
    survey(changed, task_.part(0.2, 0.3));
    std::erase_if(beside, [&](const TilePlace& tile) { return seams_.same_round(tile.area(stock_), before.seams_); });
    std::vector<TilePlace> tiles;
    std::ranges::merge(changed, beside, std::back_inserter(tiles), {}, &TilePlace::id, &TilePlace::id);
    return tiles;
  }

  template <Labeller Label>
  std::vector<MeshChunk> build(const std::vector<TilePlace>& tiles, const Label& label) {
    survey(with_neighbours(tiles), task_.part(0.3, 0.4));
    return build_chunks(tiles.size(), task_.part(0.4, 1), [&] {
      return [&, mesher = make_mesher(), splitter = VertexSplitter(label)](std::size_t i) mutable {
        const auto found = surveyed_.find(tiles[i].id());
        mesher->build(found != surveyed_.end() ? found->second : patch_at(tiles[i]));
        return splitter.split(tiles[i].id(), *mesher);
      };
    });
  }

 private:
  [[nodiscard]] std::unique_ptr<PatchMesher> make_mesher() const {
    return std::make_unique<PatchMesher>(stock_, seams_, margin_);
  }

  [[nodiscard]] Patch patch_at(const TilePlace& tile) const {
    return {tile.area(stock_), tile_size, kind_of(stock_, tile.area(stock_))};
  }

  [[nodiscard]] std::vector<TilePlace> with_neighbours(const std::vector<TilePlace>& tiles) const {
    std::vector<TilePlace> all;
    for (const auto& [y, x] : tiles) {
      add_tiles(stock_, {x - 1, y, x + tile_size, y}, all);
      add_tiles(stock_, {x, y - 1, x, y + tile_size}, all);
    }
    sort_tiles(all);
    return all;
  }

  /// Passes over the tiles that need none, or have had one.
  void survey(const std::vector<TilePlace>& tiles, const Task& task) {
    std::vector<Patch*> patches;
    for (const TilePlace& tile : tiles) {
      const Patch patch = patch_at(tile);
      if (patch.kind != Patch::Kind::detailed) continue;
      if (const auto [entry, fresh] = surveyed_.try_emplace(tile.id(), patch); fresh) patches.push_back(&entry->second);
    }
    std::vector<Seams::Marks> marks(patches.size());
    parallel_for(task, patches.size(),
                 [&] { return [&, mesher = make_mesher()](std::size_t i) { mesher->survey(*patches[i], marks[i]); }; });
    for (const Seams::Marks& some : marks) seams_.add(some);
  }

  const Heightfield& stock_;
  Task task_;
  double margin_;
  Seams seams_;
  std::unordered_map<std::uint64_t, Patch> surveyed_;
};

}  // namespace millstock::surface
