// Rebuilds two Python classes that refer to each other: a team holds its players, and each player its team.

#include <brine/brine.hpp>

struct Team;

struct Player {
  std::string name;
  const Team* team;
};

struct Team {
  std::string name;
  std::vector<const Player*> players;
};

int main() {
  brine::Registry classes;
  // Two steps break the cycle: the team has its final address before any player is made, and is filled after.
  classes.add(
      "league", "Team", [](brine::Object) { return Team{}; },
      [](Team& team, brine::Object object) {
        team.name = object.attr("name").as<std::string>();
        team.players = object.attr("players").as<std::vector<const Player*>>();
      });
  classes.add("league", "Player", [](brine::Object object) {
    return Player{object.attr("name").as<std::string>(), object.attr("team").as<const Team*>()};
  });

  const brine::Document document = brine::load_file("examples/team.pkl", {.classes = &classes});
  for (const Player* player : document.root().native<Team>().players) {
    fmt::print("{} plays for {}\n", player->name, player->team->name);
  }
}
