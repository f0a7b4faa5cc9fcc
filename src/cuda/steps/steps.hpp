// Every step. Each launcher compiles this list, and the code that orders them names a step by its place in it.
#pragma once

#include <type_traits>

#include "cuda/steps/carve.hpp"
#include "cuda/steps/queries.hpp"
#include "cuda/steps/sources.hpp"
#include "cuda/steps/voxelize.hpp"

namespace millstock::cuda {

template <class... All>
struct StepList {
  template <class Step>
  static constexpr std::size_t kind_of() {
    static_assert((std::is_same_v<Step, All> || ...), "add the step to the list");
    std::size_t place = 0;
    static_cast<void>(((++place, std::is_same_v<Step, All>) || ...));
    return place - 1;
  }
};

using Steps =
    StepList<Reduce,
             // Down a tree and up again.
             Number, OpenBranch, CountChunks, KeepChunk, ListChild, CountSites, MakeSite, ListSweeps, CloseBranch,
             // Cutting a heightfield.
             SiftChunk<SegmentRule>, CountSweeps<SegmentRule>, MakeSweep<SegmentRule>, EnterRepeat, DropRepeat,
             BoundChunk<EnvelopeRule>, ChooseBest<EnvelopeRule>, SiftChunk<EnvelopeRule>, OpenGroup, LowerSample,
             SurveyLeaf, FindRims, CloseGroup,
             // Cutting voxels.
             SiftChunk<RunRule>, CountSweeps<RunRule>, MakeSweep<RunRule>, BoundChunk<DistanceRule>,
             ChooseBest<DistanceRule>, SiftChunk<DistanceRule>, OpenBrick, LayPlane, ScreenPoint, CarvePoint,
             PackCrossing, CloseBrick,
             // Voxelizing.
             CountRows, ScanRow, FillLayer, KeepMark, PlaceMark, CountBrick, StoreBrick, JoinOctants,
             // Meshing a field.
             Threshold, CountRow<FieldRows>, CountCell<FieldRows>, WriteVertex<FieldRows>, WriteCell<FieldRows>,
             // Meshing voxels.
             CountAround, MakeAround, FindNeighbour, CountRow<BrickRows>, CountCell<BrickRows>, WriteVertex<BrickRows>,
             WriteCell<BrickRows>, FindFlat, EnterFeature, PartFeature,
             // Queries.
             ReadCell, CastRay<HeightfieldReader>, CastRay<VoxelReader>, SampleColumn<HeightfieldReader>,
             SampleColumn<VoxelReader>>;

}  // namespace millstock::cuda
