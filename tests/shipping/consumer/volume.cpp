// As little of the core as shows that it and Eigen are found.
#include <cstdio>
#include <millstock/geometry/space.hpp>

int main() { std::printf("%g\n", millstock::Box(millstock::Vec3(0, 0, 0), millstock::Vec3(2, 3, 4)).volume()); }
