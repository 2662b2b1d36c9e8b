#include "level_file.hpp"

#include <cmath>
#include <fstream>
#include <map>
#include <sstream>
#include <stdexcept>
#include <utility>
#include <vector>

// The build says where the sources are. Without it, the file is sought in the working directory.
#ifndef PLATFORMER_LEVEL
#define PLATFORMER_LEVEL "level.txt"
#endif

const char* const default_level = PLATFORMER_LEVEL;

namespace {

constexpr float coin_radius = 9, goal_width = 4, goal_height = 4 * tile_size;

// In tiles. It keeps every coordinate where a float is far finer than a pixel.
constexpr int largest_number = 1000;

void require(bool is_met, const std::string& problem) {
    if (!is_met) throw std::runtime_error(problem);
}

bool has_more(std::istream& words) { return !(words >> std::ws).eof(); }

// The file counts in tiles, and the game in pixels.
float read_length(std::istream& words, const std::string& name) {
    float tiles = 0;
    require(words >> tiles && std::abs(tiles) <= largest_number,
            "expected " + name + ", a number within " + std::to_string(largest_number) + " of zero");
    return tiles * tile_size;
}

Vec2 read_vector(std::istream& words, const std::string& x_name, const std::string& y_name) {
    return {read_length(words, x_name), read_length(words, y_name)};
}

Outline read_hill(std::istream& words) {
    const Vec2 foot = read_vector(words, "X", "Y");
    std::vector<Vec2> corners;
    for (float x = foot.x; has_more(words); x += tile_size)
        corners.push_back({x, foot.y - read_length(words, "a height")});
    require(corners.size() >= 2, "a hill needs at least two heights");

    // Its base is sunk into the ground, so that it covers the grass there.
    const float base = foot.y + tile_size;
    corners.insert(corners.end(), {{corners.back().x, base}, {foot.x, base}});
    return Outline::from_points(corners);
}

Platform read_platform(std::istream& words, Platform::Kind kind) {
    const Vec2 corner = read_vector(words, "X", "Y"), size = read_vector(words, "WIDTH", "HEIGHT");
    require(size.x > 0 && size.y > 0, "WIDTH and HEIGHT must be above zero");
    return {kind, Box::from_xywh(corner.x, corner.y, size.x, size.y), read_vector(words, "DX", "DY")};
}

Step read_step(std::istream& words) {
    using Action = Step::Action;
    static const std::map<std::string, Action> actions{{"run", Action::run},
                                                       {"jump", Action::jump},
                                                       {"drop", Action::drop},
                                                       {"stomp", Action::stomp},
                                                       {"wait_start", Action::wait_start},
                                                       {"wait_end", Action::wait_end}};
    std::string name;
    words >> name;
    const auto found = actions.find(name);
    require(found != actions.end(), "unknown step '" + name + "'");
    const Action action = found->second;
    return {action, action == Action::run || action == Action::jump ? read_length(words, "X") : 0};
}

class LevelReader {
public:
    void read_line(const std::string& line) {
        std::istringstream words(line);
        std::string first;
        if (!(words >> first) || first.front() == ';') return;
        if (is_in_map_) {
            read_row(first);
        } else {
            read_statement(first, words);
        }
        require(!has_more(words), "too many words on this line");
    }

    World finish() const {
        require(world_.grid.rows > 0, "the level has no map");
        require(has_start_, "the map has no start, '@'");
        require(has_goal_, "the map has no goal, 'F'");
        return world_;
    }

private:
    void read_statement(const std::string& keyword, std::istream& words) {
        if (keyword == "hill") {
            world_.hills.push_back(read_hill(words));
        } else if (keyword == "lift") {
            world_.platforms.push_back(read_platform(words, Platform::Kind::lift));
        } else if (keyword == "crusher") {
            world_.platforms.push_back(read_platform(words, Platform::Kind::crusher));
        } else if (keyword == "route") {
            while (has_more(words)) world_.route.push_back(read_step(words));
        } else {
            require(keyword == "map", "unknown keyword '" + keyword + "'");
            is_in_map_ = true;
        }
    }

    void read_row(const std::string& row) {
        Grid& grid = world_.grid;
        require(row.size() <= largest_number && grid.rows < largest_number,
                "the map is more than " + std::to_string(largest_number) + " tiles wide or high");
        const int width = static_cast<int>(row.size());
        if (grid.rows == 0) grid.columns = width;
        require(width == grid.columns, "this row has " + std::to_string(width) +
                                           " tiles, but the first has " + std::to_string(grid.columns));
        int column = 0;
        for (const char glyph : row)
            grid.cells.push_back(read_cell(glyph, Grid::corner_of(column++, grid.rows)));
        ++grid.rows;
    }

    // A cell that holds an object is air.
    Terrain read_cell(char glyph, Vec2 corner) {
        switch (const auto terrain = static_cast<Terrain>(glyph)) {
            case Terrain::air:
            case Terrain::ground:
            case Terrain::ramp_up:
            case Terrain::ramp_down:
            case Terrain::ledge:
            case Terrain::brick: return terrain;
        }
        place_object(glyph, corner + Vec2{tile_size / 2, tile_size});
        return Terrain::air;
    }

    void place_object(char glyph, Vec2 feet) {
        switch (glyph) {
            case 'o': world_.coins.push_back({{feet - Vec2{0, tile_size / 2}, coin_radius}}); break;
            case 'e': world_.enemies.emplace_back(feet); break;
            case '@':
                require(!std::exchange(has_start_, true), "a second start");
                world_.start = feet;
                world_.hero = Hero(feet);
                break;
            case 'F':
                require(!std::exchange(has_goal_, true), "a second goal");
                world_.goal = Box::from_xywh(feet.x - goal_width / 2, feet.y, goal_width, -goal_height);
                break;
            default: throw std::runtime_error(std::string("unknown tile '") + glyph + "'");
        }
    }

    World world_;
    bool is_in_map_ = false, has_start_ = false, has_goal_ = false;
};

}  // namespace

World load_level(const std::string& path) {
    std::ifstream file(path);
    LevelReader reader;
    std::string place;
    try {
        int number = 0;
        for (std::string line; std::getline(file, line);) {
            place = path + ":" + std::to_string(++number);
            reader.read_line(line);
        }
        place = path;
        require(file.eof(), "cannot be read");
        return reader.finish();
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(place + ": " + error.what());
    }
}
