#include <map>

#include "common/life/census/apgcode.hpp"

namespace tessarun::life::census {

std::string_view common_name(std::string_view code, const Rule& rule) {
  // As in Stephen Silver's Life Lexicon.
  static const std::map<std::string_view, std::string_view> conways{
      {"xs4_33", "block"},
      {"xp2_7", "blinker"},
      {"xs6_696", "beehive"},
      {"xq4_153", "glider"},
      {"xs7_2596", "loaf"},
      {"xs5_253", "boat"},
      {"xs6_356", "ship"},
      {"xs4_252", "tub"},
      {"xs8_6996", "pond"},
      {"xs7_25ac", "long boat"},
      {"xp2_7e", "toad"},
      {"xs12_g8o653z11", "ship-tie"},
      {"xp2_318c", "beacon"},
      {"xs6_25a4", "barge"},
      {"xs14_g88m952z121", "bi-loaf"},
      {"xs8_69ic", "mango"},
      {"xs7_178c", "eater 1"},
      {"xq4_6frc", "lightweight spaceship"},
      {"xs8_25ak8", "long barge"},
      {"xs6_39c", "aircraft carrier"},
      {"xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "pulsar"},
      {"xs14_69bqic", "paperclip"},
      {"xq4_27dee6", "middleweight spaceship"},
      {"xs8_35ac", "long ship"},
      {"xs9_31ego", "integral sign"},
      {"xs8_3pm", "shillelagh"},
      {"xs10_g8o652z01", "boat-tie"},
      {"xs6_bd", "snake"},
      {"xs14_g88b96z123", "big S"},
      {"xs16_g88m996z1221", "bi-pond"},
      {"xs9_178ko", "trans-boat with tail"},
      {"xs11_g8o652z11", "ship tie boat"},
      {"xs9_4aar", "hat"},
      {"xs10_35ako", "long long ship"},
      {"xq4_27deee6", "heavyweight spaceship"},
      {"xs9_25ako", "long long boat"},
      {"xs8_178k8", "tub with tail"},
      {"xs18_rhe0ehr", "dead spark coil"},
      {"xs12_raar", "table on table"},
      {"xs8_312ko", "canoe"},
      {"xs16_j1u0696z11", "beehive and dock"},
      {"xs15_354cgc453", "moose antlers"},
      {"xs14_j1u066z11", "block and dock"},
      {"xs10_32qr", "block on table"},
      {"xs14_6970796", "cis-mirrored R-bee"},
      {"xs10_69ar", "loop"},
      {"xs16_69egmiczx1", "scorpion"},
      {"xs17_2ege1ege2", "twinhat"},
      {"xs14_39e0e93", "bookends"},
      {"xs7_3lo", "long snake"},
      {"xs10_178kk8", "beehive with tail"},
      {"xp15_4r4z4r4", "pentadecathlon"},
      {"xs11_g0s453z11", "elevener"},
      {"xs9_178kc", "cis-boat with tail"},
      {"xs14_69bo8a6", "fourteener"},
      {"xs11_ggm952z1", "trans-loaf with tail"},
      {"xs8_32qk", "hook with tail"},
      {"xp2_0g0k053z32", "quadpole"},
      {"xp2_2a54", "clock"},
      {"xs8_31248c", "long long snake"},
      {"xs9_312453", "long shillelagh"},
      {"xs10_3542ac", "long integral"},
      {"xs10_g8ka52z01", "long long barge"},
      {"xp2_31ago", "bipole"},
      {"xp2_g8gid1e8z1226", "great on-off"},
      {"xp2_31egge13", "test tube baby"},
      {"xp2_g0k053z11", "tripole"},
      {"xp8_g3jgz1ut", "blocker"},
      {"xs10_drz32", "snake siamese snake"},
      {"xs9_g0g853z11", "long canoe"},
      {"xp3_4hh186z07", "caterer"},
      {"xp3_32q4w8ozx11dd", "cuphook"},
      {"xp8_gk2gb3z11", "figure-8"},
      {"xp5_3pmwmp3zx11", "fumarole"},
      {"xp3_695qc8zx33", "jam"},
      {"xp8_4b23021eaz57840c4d2", "Kok's galaxy"},
      {"xp4_ssj3744zw3", "mazing"},
      {"xp4_37bkic", "mold"},
      {"xp5_idiidiz01w1", "octagon II"},
      {"xp30_32aczw8kqrqk8zzzy033", "queen bee shuttle"},
      {"xp8_2erore2z07x7", "smiley"},
      {"xp2_rhewehr", "spark coil"},
      {"xp14_j9d0d9j", "tumbler"},
      {"xp6_ccb7w66z066", "unix"},
  };
  if (code == exploding_code) return "a soup that explodes";
  if (code == unsettled_code) return "a soup that did not settle";
  if (code == bound_code) return "cells that need the board's edges";
  if (code.starts_with(linear_growth_prefix)) return "a soup that grows for ever";
  const auto found = conways.find(code);
  // A still life looks the same under any rule that keeps it.
  const bool applies =
      rule == Rule{} || code.starts_with("xs") || code == "xp2_7" || code == "xq4_153";
  return found != conways.end() && applies ? found->second : "";
}

}  // namespace tessarun::life::census
