#include <gtest/gtest.h>

#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/common/errors.hpp"

namespace polytrig {
namespace {

TEST(Files, WriteReplacesTheFileAndLeavesNoDraft) {
  const TemporaryFolder folder;
  const auto path = folder.path() / "résumé 1.bin";
  write_file(path, "old");
  write_file(path, std::string("new\0bytes", 9));
  EXPECT_EQ(read_file(path), std::string("new\0bytes", 9));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(Files, WriteFollowsASymbolicLink) {
  const TemporaryFolder folder;
  write_file(folder.path() / "target", "old");
  std::filesystem::create_symlink("target", folder.path() / "link");
  write_file(folder.path() / "link", "new");
  EXPECT_EQ(read_file(folder.path() / "target"), "new");
}

TEST(Files, WriteCreatesTheTargetOfADanglingLink) {
  const TemporaryFolder folder;
  std::filesystem::create_directory(folder.path() / "below");
  std::filesystem::create_symlink("../target", folder.path() / "below" / "hop");
  std::filesystem::create_symlink("below/hop", folder.path() / "link");
  write_file(folder.path() / "link", "new");
  EXPECT_EQ(read_file(folder.path() / "target"), "new");
  EXPECT_TRUE(is_symlink(folder.path() / "link"));
}

TEST(Files, WriteRefusesALinkThatLeadsNowhere) {
  const TemporaryFolder folder;
  std::filesystem::create_symlink("loop", folder.path() / "loop");
  EXPECT_REFUSED(write_file(folder.path() / "loop", "x"), "Too many levels of symbolic links");
  std::filesystem::create_symlink("absent/../spiral", folder.path() / "spiral");
  EXPECT_REFUSED(write_file(folder.path() / "spiral", "x"), "Too many levels of symbolic links");
  std::filesystem::create_symlink("absent/file", folder.path() / "lost");
  EXPECT_REFUSED(write_file(folder.path() / "lost", "x"), "No such file");
}

TEST(Files, FailuresNameThePathAndTheCause) {
  const TemporaryFolder folder;
  write_file(folder.path() / "five", "12345");
  EXPECT_REFUSED(read_file(folder.path() / "five", 4), "has 5 bytes; the limit is 4");
  EXPECT_REFUSED(read_file(folder.path() / "absent"), "absent': No such file");
  EXPECT_REFUSED(read_file(folder.path()), "Is a directory");
  EXPECT_REFUSED(write_file(folder.path(), "x"), "Is a directory");
  EXPECT_REFUSED(write_file(folder.path() / "absent" / "file", "x"), "No such file");
}

TEST(Text, SplitTrimsAndKeepsEmptyPieces) {
  EXPECT_THAT(split(" a, b ,,c", ','), ::testing::ElementsAre("a", "b", "", "c"));
}

TEST(Text, AnIntegerIsTheWholeText) {
  EXPECT_EQ(parse_integer("-12"), -12);
  EXPECT_FALSE(parse_integer("12x"));
  EXPECT_FALSE(parse_integer(""));
  EXPECT_FALSE(parse_integer("99999999999999999999"));
}

TEST(Text, NearestWordIgnoresCase) {
  EXPECT_EQ(nearest_word("DEGRE", {"device", "degree", "range"}), "degree");
}

}  // namespace
}  // namespace polytrig
