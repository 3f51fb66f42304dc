#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <vector>

#include "common/life/notation.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"

namespace tessarun::life {
namespace {

constexpr std::string_view base64 =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// As in LifeWiki's list of rules, in lower case and without blanks or punctuation.
constexpr std::array<std::pair<std::string_view, std::string_view>, 36> named_rules{
    {{"life", "b3/s23"},
     {"conway", "b3/s23"},
     {"conwayslife", "b3/s23"},
     {"highlife", "b36/s23"},
     {"daynight", "b3678/s34678"},
     {"dayandnight", "b3678/s34678"},
     {"seeds", "b2/s"},
     {"lifewithoutdeath", "b3/s012345678"},
     {"2x2", "b36/s125"},
     {"34life", "b34/s34"},
     {"diamoeba", "b35678/s5678"},
     {"maze", "b3/s12345"},
     {"mazectric", "b3/s1234"},
     {"morley", "b368/s245"},
     {"move", "b368/s245"},
     {"replicator", "b1357/s1357"},
     {"fredkin", "b1357/s02468"},
     {"anneal", "b4678/s35678"},
     {"drylife", "b37/s23"},
     {"pedestrianlife", "b38/s23"},
     {"eightlife", "b3/s238"},
     {"honeylife", "b38/s238"},
     {"coral", "b3/s45678"},
     {"amoeba", "b357/s1358"},
     {"assimilation", "b345/s4567"},
     {"coagulations", "b378/s235678"},
     {"longlife", "b345/s5"},
     {"gnarl", "b1/s1"},
     {"serviettes", "b234/s"},
     {"stains", "b3678/s235678"},
     {"walledcities", "b45678/s2345"},
     {"flock", "b3/s12"},
     {"livefreeordie", "b2/s0"},
     {"tlife", "b3/s2-i34q"},
     {"banksi", "b3e4ejr5cinqy6-ei78/s012-e3-ajk4-akqw5-ajk6-e78"},
     {"justfriends", "b2-a/s12"}}};

/// Alan Hensel's letter for each arrangement of neighbours, or a blank for none and for all eight.
char hensel_letter(unsigned block) {
  static const std::array<char, block_count> letters = [] {
    // One block for each letter, of one to four neighbours. Five to seven are their complements.
    constexpr std::string_view names = "ceceaiknceaiknjqryceaiknjqrytwz";
    constexpr std::array<unsigned, names.size()> examples{
        1,  2,  5,   10,  3,  40, 33, 68, 69,  42,  11, 7,   98,  13, 14, 70,
        41, 97, 325, 170, 15, 45, 99, 71, 106, 102, 43, 101, 105, 78, 108};
    std::array<char, block_count> found{};
    found.fill(' ');
    for (std::size_t index = 0; index < names.size(); ++index) {
      unsigned example = examples[index];
      for (int turn = 0; turn < 8; ++turn) {
        found[example] = names[index];
        if (std::popcount(example) < 4)
          found[example ^ static_cast<unsigned>(Neighbourhood::moore)] = names[index];
        example =
            (turn == 3 ? Orientation{-1, 0, 0, 1} : Orientation{0, -1, 1, 0}).of_block(example);
      }
    }
    return found;
  }();
  return letters[block & ~centre_bit];
}

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool take_last(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

/// The letters of each count of neighbours, among the blocks that pass, in alphabetical order.
std::array<std::string, 9> letters_where(const auto& passes) {
  std::array<std::string, 9> letters;
  for (unsigned block = 0; block < block_count; ++block) {
    std::string& own = letters[std::popcount(block & ~centre_bit)];
    if ((block & centre_bit) != 0 || !passes(block)) continue;
    if (own.find(hensel_letter(block)) == std::string::npos) own += hensel_letter(block);
  }
  for (std::string& own : letters) std::ranges::sort(own);
  return letters;
}

/// Half of a rule: the letters of each count that give a live cell. Stops at a mistake.
std::array<std::string, 9> take_half(std::string_view& text, Neighbourhood neighbourhood) {
  const auto all = letters_where([](unsigned /*block*/) { return true; });
  const int most = std::popcount(static_cast<unsigned>(neighbourhood));
  std::array<std::string, 9> half;
  while (!text.empty() && text.front() >= '0' && text.front() <= '0' + most) {
    const int count = text.front() - '0';
    text.remove_prefix(1);
    const bool is_minus = most == 8 && take(text, "-");
    const std::string_view given =
        text.substr(0, most == 8 ? text.find_first_not_of(all[count]) : 0);
    text.remove_prefix(given.size());
    for (const char letter : all[count]) {
      if (given.empty() || (given.find(letter) == std::string_view::npos) == is_minus)
        half[count] += letter;
    }
  }
  return half;
}

std::optional<Rule> births_and_survivals(std::string_view text) {
  Neighbourhood neighbourhood = Neighbourhood::moore;
  if (take_last(text, "h")) {
    neighbourhood = Neighbourhood::hexagonal;
  } else if (take_last(text, "v")) {
    neighbourhood = Neighbourhood::von_neumann;
  }
  // Generations with two states is the same thing.
  if (std::ranges::count(text, '/') == 2)
    std::ignore = take_last(text, "/2") || take_last(text, "/c2") || take_last(text, "/g2");
  // A half without a letter is whichever the other is not; with neither, survival comes first.
  const bool has_letter = text.starts_with('b') || text.starts_with('s');
  const bool birth_first =
      take(text, "b") || (!take(text, "s") && text.find('s') != std::string_view::npos);
  const auto first = take_half(text, neighbourhood);
  const bool has_slash = take(text, "/") || take(text, "_");
  const bool has_second = take(text, birth_first ? "s" : "b") || has_slash;
  const auto second = take_half(text, neighbourhood);
  if (!text.empty() || !(has_letter || has_second)) return std::nullopt;
  return Rule::tabulated([&](unsigned block) {
    const unsigned neighbours = block & static_cast<unsigned>(neighbourhood);
    const auto& half = ((block & centre_bit) == 0) == birth_first ? first : second;
    return half[std::popcount(neighbours)].find(hensel_letter(neighbours)) != std::string::npos;
  });
}

/// The next states in base 64, for each block of the cells that count, the first in the top bit.
std::optional<Rule> mapped_rule(std::string_view digits) {
  take_last(digits, "==");
  if (digits.find_first_not_of(base64) != std::string_view::npos) return std::nullopt;
  for (const auto neighbourhood :
       {Neighbourhood::moore, Neighbourhood::hexagonal, Neighbourhood::von_neumann}) {
    const unsigned cells = static_cast<unsigned>(neighbourhood) | centre_bit;
    if (std::ssize(digits) != divide_up(Coord{1} << std::popcount(cells), 6)) continue;
    return Rule::tabulated([&](unsigned block) {
      unsigned index = 0;
      for (int place = 8; place >= 0; --place) {
        // Golly takes the rows of a hexagon from the bottom.
        const int bit =
            neighbourhood == Neighbourhood::hexagonal ? 6 - place / 3 * 3 + place % 3 : place;
        if ((cells >> bit & 1) != 0) index = 2 * index + (block >> bit & 1);
      }
      return (base64.find(digits[index / 6]) >> (5 - index % 6) & 1) != 0;
    });
  }
  return std::nullopt;
}

/// Each row is born of the one above, and stays.
Rule wolfram_rule(std::int64_t number) {
  return Rule::tabulated([=](unsigned block) {
    return (block & centre_bit) != 0 || (number >> (block >> 6) & 1) != 0;
  });
}

/// Larger than Life's notation, at a range of 1.
std::optional<Rule> ranged_rule(std::string_view text) {
  constexpr std::string_view form = "r1,c#,m#,s#..#,b#..#,n";
  if (text.size() != form.size() + 1 || text.find_last_of("mnc") != form.size())
    return std::nullopt;
  std::vector<int> numbers;
  for (std::size_t at = 0; at < form.size(); ++at) {
    if (form[at] == '#' ? text[at] < '0' || text[at] > '9' : text[at] != form[at])
      return std::nullopt;
    if (form[at] == '#') numbers.push_back(text[at] - '0');
  }
  if (numbers[0] > 2 || numbers[1] > 1) return std::nullopt;
  const auto neighbourhood = text.back() == 'n' ? Neighbourhood::von_neumann : Neighbourhood::moore;
  const unsigned counted =
      static_cast<unsigned>(neighbourhood) | (numbers[1] == 1 ? centre_bit : 0);
  return Rule::tabulated([&](unsigned block) {
    const unsigned least = (block & centre_bit) != 0 ? 2 : 4;
    const int count = std::popcount(block & counted);
    return numbers[least] <= count && count <= numbers[least + 1];
  });
}

std::optional<Rule> rule_from(std::string_view spelling) {
  std::string text = lower_case(spelling);
  if (text.starts_with("map")) return mapped_rule(spelling.substr(3));
  std::erase(text, ' ');
  if (text.starts_with("r1,")) return ranged_rule(text);
  if (const auto number =
          text.starts_with('w') ? integer_within(text.substr(1), 0, 254) : std::nullopt)
    return *number % 2 == 0 ? std::optional(wolfram_rule(*number)) : std::nullopt;
  std::string name = text;
  std::erase_if(name, [](char letter) {
    return std::string_view("&'-_").find(letter) != std::string_view::npos;
  });
  for (const auto& [known, meaning] : named_rules) {
    if (name == known) return births_and_survivals(meaning);
  }
  return births_and_survivals(text);
}

/// Without the grid, or the ending of a rule with marked states.
std::string_view plain_name(std::string_view text) {
  text = text.substr(0, text.find(':'));
  for (const std::string_view ending : {"history", "super"}) {
    if (lower_case(text).ends_with(ending)) return text.substr(0, text.size() - ending.size());
  }
  return text;
}

std::string hensel_text(const Rule& rule) {
  std::string text;
  for (const unsigned centre : {0U, centre_bit}) {
    text += centre == 0 ? "B" : "/S";
    const auto live =
        letters_where([&](unsigned block) { return rule.next_state(block | centre); });
    const auto dead =
        letters_where([&](unsigned block) { return !rule.next_state(block | centre); });
    for (int count = 0; count <= 8; ++count) {
      if (live[count].empty()) continue;
      text += std::to_string(count);
      if (dead[count].empty()) continue;
      text += dead[count].size() + 1 < live[count].size() ? "-" + dead[count] : live[count];
    }
  }
  return text;
}

std::string totals_text(Totals totals) {
  std::string text;
  for (const bool alive : {false, true}) {
    text += alive ? "/S" : "B";
    for (int count = 0; count <= 8; ++count) {
      if (((alive ? totals.survival : totals.birth) >> count & 1) != 0)
        text += std::to_string(count);
    }
  }
  return text;
}

}  // namespace

Rule parse_rule(std::string_view text) {
  if (const auto rule = rule_from(plain_name(text))) return *rule;
  throw InputError(fmt::format(
      "the rule {} is not supported; tessarun runs rules of two states and range 1, spelt like "
      "B3/S23, B2-a/S12, B2/S34H, B13/S13V, W30, HighLife, or MAP and its digits",
      quoted_word(text.substr(0, text.find(':')))));
}

bool has_marked_states(std::string_view text) {
  return plain_name(text) != text.substr(0, text.find(':'));
}

std::string rule_text(const Rule& rule) {
  if (const auto totals = rule.totals()) return totals_text(*totals);
  if (const auto totals = rule.totals(Neighbourhood::hexagonal)) return totals_text(*totals) + "H";
  if (const auto totals = rule.totals(Neighbourhood::von_neumann))
    return totals_text(*totals) + "V";
  if (Orientation{0, -1, 1, 0}.preserves(rule) && Orientation{-1, 0, 0, 1}.preserves(rule))
    return hensel_text(rule);
  int number = 0;
  for (unsigned above = 1; above < 8; ++above)
    number |= (rule.next_state(above << 6) ? 1 : 0) << above;
  if (rule == wolfram_rule(number)) return fmt::format("W{}", number);
  std::string text = "MAP";
  for (unsigned first = 0; first < block_count; first += 6) {
    unsigned digit = 0;
    for (unsigned block = first; block < first + 6; ++block)
      digit = 2 * digit + (block < block_count && rule.next_state(block) ? 1 : 0);
    text += base64[digit];
  }
  return text;
}

}  // namespace tessarun::life
