// Which sleepers stay in LAMMPS's neighbour list: a shell round whatever moves.
#ifndef TALUS_LAMMPS_SHELL_HPP
#define TALUS_LAMMPS_SHELL_HPP

#include <lammps/domain.h>
#include <lammps/lammps.h>
#include <lammps/neighbor.h>
#include <mpi.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

namespace talus::lammps {

/// Gives every rank the items of all ranks. Collective.
template <class Item>
void gatherAll(MPI_Comm world, MPI_Datatype type, const std::vector<Item>& own, std::vector<Item>& all) {
    int ranks = 0;
    // A serial build's stand-in for MPI takes no const buffers, though it only reads them.
    int count = int(own.size());
    Item* const items = const_cast<Item*>(own.data());
    MPI_Comm_size(world, &ranks);
    std::vector<int> counts(ranks), starts(ranks);
    MPI_Allgather(&count, 1, MPI_INT, counts.data(), 1, MPI_INT, world);
    std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
    all.resize(starts.back() + counts.back());
    MPI_Allgatherv(items, count, type, all.data(), counts.data(), starts.data(), type, world);
}

/// The box in cells at least as wide as the neighbour cut-off, each marked by its distance from a moving atom.
class Shell {
public:
    /// A grain in the INNER shell has all its neighbours in the list, so waking it needs no rebuild.
    enum Zone : uint8_t { OUTSIDE, OUTER, INNER, MOVING };

    void reset(const LAMMPS_NS::LAMMPS& lmp, size_t atomCount) {
        // A box that is mostly empty gets wider cells, so that the cost follows the atoms.
        for (double side = (std::max)(lmp.neighbor->cutneighmax, 1e-300);; side *= 1.25) {
            std::array<double, 3> counts;
            for (int axis = 0; axis < 3; ++axis) {
                counts[axis] = (std::max)(1.0, std::floor(lmp.domain->prd[axis] / side));
            }
            if (counts[0] * counts[1] * counts[2] > (std::min)(16.0 * double(atomCount) + 64, 2e9)) continue;
            for (int axis = 0; axis < 3; ++axis) {
                axes_[axis] = {lmp.domain->boxlo[axis], counts[axis] / lmp.domain->prd[axis], int(counts[axis]),
                               lmp.domain->periodicity[axis] != 0};
            }
            break;
        }
        zones_.assign(size_t(axes_[0].count) * axes_[1].count * axes_[2].count, OUTSIDE);
        ownCells_.clear();
    }

    void addMoving(const double* position) {
        const int cell = cellOf(position);
        if (std::exchange(zones_[cell], MOVING) != MOVING) ownCells_.push_back(cell);
    }

    /// Learns where the other ranks' atoms move, and marks the cells round them all. Collective.
    void spread(MPI_Comm world) {
        gatherAll(world, MPI_INT, ownCells_, allCells_);
        for (int cell : allCells_) zones_[cell] = MOVING;
        grow(INNER);
        grow(OUTER);
    }

    Zone zoneOf(const double* position) const { return zones_[cellOf(position)]; }

private:
    struct Axis {
        double low, cellsPerLength;
        int count;
        bool periodic;

        int fold(int cell) const {
            if (cell >= 0 && cell < count) return cell;
            return periodic ? (cell % count + count) % count : std::clamp(cell, 0, count - 1);
        }
        int cellOf(double coordinate) const {
            const double cell = (coordinate - low) * cellsPerLength;
            return fold(cell >= 0 ? int((std::min)(cell, double(count))) : -1);
        }
    };

    int cellAt(int x, int y, int z) const { return x + axes_[0].count * (y + axes_[1].count * z); }

    int cellOf(const double* position) const {
        return cellAt(axes_[0].cellOf(position[0]), axes_[1].cellOf(position[1]), axes_[2].cellOf(position[2]));
    }

    /// Gives `zone` to the unmarked cells next to the listed ones, and lists those instead.
    void grow(Zone zone) {
        ownCells_.swap(allCells_);
        allCells_.clear();
        for (int cell : ownCells_) {
            const int x = cell % axes_[0].count, row = cell / axes_[0].count;
            const int y = row % axes_[1].count, z = row / axes_[1].count;
            for (int k : {axes_[2].fold(z - 1), z, axes_[2].fold(z + 1)})
                for (int j : {axes_[1].fold(y - 1), y, axes_[1].fold(y + 1)})
                    for (int i : {axes_[0].fold(x - 1), x, axes_[0].fold(x + 1)}) {
                        const int next = cellAt(i, j, k);
                        if (zones_[next] == OUTSIDE) zones_[next] = zone, allCells_.push_back(next);
                    }
        }
    }

    std::array<Axis, 3> axes_{};
    std::vector<Zone> zones_;
    std::vector<int> ownCells_, allCells_;
};

}  // namespace talus::lammps

#endif
