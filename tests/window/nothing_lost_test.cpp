#include "tests/window/window_test.h"

#include <QStringEncoder>

#include <csignal>
#include <sys/resource.h>

namespace crosslane::test {
namespace {

namespace fs = std::filesystem;

TEST_F(Window, SavesWithTheFilesEncodingLineEndsAndPermissions) {
  const Path file = startOn("\xEF\xBB\xBF// caf\xE9\r\nint a;\r\n", {}, "it's \"odd\".cu");
  fs::permissions(file, fs::perms::owner_all | fs::perms::group_read);
  retype(Side::Source, "a;", "a;\nint b;");
  press("Ctrl+S");
  EXPECT_EQ(readFile(file), "\xEF\xBB\xBF// caf\xE9\r\nint a;\r\nint b;\r\n");
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_all | fs::perms::group_read);
  EXPECT_FALSE(fs::exists(folder.path() / "hip")) << "nobody asked for the port";
}

TEST_F(Window, KeepsTheBytesThatNobodyEdited) {
  const auto utf16 = [](const QString& text, QStringConverter::Encoding order) {
    return QByteArray(QStringEncoder(order, QStringConverter::Flag::WriteBom).encode(text)).toStdString();
  };
  const std::vector<std::function<std::string(const QString&)>> encodings{
      [](const QString& text) { return text.toLatin1().toStdString(); },
      [&](const QString& text) { return utf16(text, QStringConverter::Utf16LE); },
      [&](const QString& text) { return utf16(text, QStringConverter::Utf16BE); }};
  const QString text = "// Größe\r\n\tint a = 11; // é \nint b = 22;\r\n// ß";
  start(folder.path());
  for (std::size_t i = 0; i < encodings.size(); ++i) {
    const std::string name = std::to_string(i) + ".cuh";
    window().opener().open(folder.write(name, encodings[i](text)));
    settle();
    retype(Side::Source, "11", "33");
    settle();
    retype(Side::Port, "22", "44");
    press("Ctrl+S");
    const QString edited = QString(text).replace("11", "33");
    EXPECT_EQ(readFile(folder.path() / name), encodings[i](edited)) << i;
    // clang reads no UTF-16, so such a file's port is UTF-8.
    const QString port = QString(edited).replace("22", "44").replace("\t", "#include <hip/hip_runtime.h>\r\n\t");
    EXPECT_EQ(readFile(folder.path() / "hip" / name), (i == 0 ? port.toLatin1() : port.toUtf8()).toStdString()) << i;
  }
}

TEST_F(Window, KeepsTheBufferAndTheFileWhenTheDiskIsFull) {
  const Path file = startOn(twoKernels);
  retype(Side::Source, "77", "78");
  settle();
  rlimit limit{};
  ::getrlimit(RLIMIT_FSIZE, &limit);
  const rlimit tiny{16, limit.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  ::setrlimit(RLIMIT_FSIZE, &tiny);
  answerDialog("Save");
  const bool hasClosed = window().close();
  ::setrlimit(RLIMIT_FSIZE, &limit);
  EXPECT_FALSE(hasClosed);
  EXPECT_THAT(banner(), HasSubstr("annot write"));
  EXPECT_EQ(readFile(file), twoKernels);
  EXPECT_TRUE(document().isModified());

  window().commands()["Save"].trigger();
  EXPECT_THAT(readFile(file), HasSubstr("+= 78"));
  EXPECT_EQ(banner(), "");
}

TEST_F(Window, KeepsTheBufferOfAReadOnlyFileAndStillSavesItsPort) {
  const Path file = folder.write("k.cu", twoKernels);
  fs::permissions(file, fs::perms::owner_read);
  start(file);
  retype(Side::Source, "77", "78");
  retype(Side::Port, "value * 3", "3 * value");
  press("Ctrl+S");
  EXPECT_THAT(banner(), HasSubstr("k.cu is read-only"));
  EXPECT_EQ(readFile(file), twoKernels);
  EXPECT_THAT(readFile(folder.path() / "hip/k.hip"), HasSubstr("3 * value"));

  fs::permissions(file, fs::perms::owner_all);
  press("Ctrl+S");
  EXPECT_THAT(readFile(file), HasSubstr("+= 78"));
  EXPECT_EQ(banner(), "");
}

TEST_F(Window, NeverOverwritesAFileThatIsNotItsPort) {
  const Path foreign = folder.write("hip/k.hip", "// by hand\n");
  startOn(twoKernels);
  press("Ctrl+E");
  EXPECT_THAT(banner(), HasSubstr("in the way"));
  EXPECT_EQ(readFile(foreign), "// by hand\n");
}

TEST_F(Window, ReloadsOrMergesWhatChangedOutside) {
  const Path file = startOn("int a;\n\nint b;\n\nint c;\n");
  writeFile(file, "int a1;\n\nint b;\n\nint c;\n");
  ASSERT_TRUE(shows(Side::Source, "a1"));
  EXPECT_FALSE(document().isModified());

  retype(Side::Source, "c;", "c2;");
  writeFile(file, "int a3;\n\nint b;\n\nint c;\n");
  press("Ctrl+S");
  EXPECT_EQ(text(Side::Source), "int a3;\n\nint b;\n\nint c2;\n");
  EXPECT_THAT(readFile(file), HasSubstr("int c;")) << "a merge is looked at before it is saved";

  writeFile(file, "int a3;\n\nint b;\n\nint c4;\n");
  ASSERT_TRUE(waitFor([this] { return window().tabs().page()->conflictPanel().isVisible(); }));
  press("Ctrl+Alt+3");
  EXPECT_EQ(text(Side::Source), "int a3;\n\nint b;\n\nint c2;\nint c4;\n");
}

TEST_F(Window, MergesAnOutsideEditOfThePortWithUnsavedOnes) {
  startOn(twoKernels);
  press("Ctrl+E");
  retype(Side::Port, "77", "78");
  const Path port = folder.path() / "hip/k.hip";
  writeFile(port, "// tuned elsewhere\n" + readFile(port));
  ASSERT_TRUE(shows(Side::Port, "tuned elsewhere"));
  EXPECT_THAT(text(Side::Port), HasSubstr("+= 78"));
  EXPECT_TRUE(document().isModified());
}

TEST_F(Window, AsksBeforeDroppingUnsavedWork) {
  const Path file = startOn("int a;\n");
  retype(Side::Source, "a", "b");
  answerDialog("Cancel");
  press("Ctrl+W");
  ASSERT_NE(workspace().current(), nullptr);
  answerDialog("Discard");
  press("Ctrl+W");
  EXPECT_EQ(workspace().current(), nullptr);
  window().opener().open(file);
  EXPECT_EQ(text(Side::Source), "int a;\n");
}

TEST(WindowDeathTest, BringsUnsavedWorkBackAfterKill9) {
  const ScratchFolder shared;
  const Path file = shared.write("k.cu", twoKernels);
  const auto holdsBothEdits = [&] {
    for (const auto& entry : fs::directory_iterator(shared.path() / "data/recovery"))
      if (entry.path().extension() == ".unsaved" && readFile(entry.path()).find("3 * value") != std::string::npos)
        return true;
    return false;
  };
  const auto editAndDie = [&] {
    WindowDriver doomed(shared.path());
    doomed.start(file);
    doomed.retype(Side::Source, "77", "78");
    doomed.retype(Side::Port, "value * 3", "3 * value");
    WindowDriver::waitFor(holdsBothEdits);
    fs::remove_all(doomed.folder.path());
    std::raise(SIGKILL);
  };
  ASSERT_EXIT(editAndDie(), testing::KilledBySignal(SIGKILL), "");

  WindowDriver next(shared.path());
  next.start({});
  EXPECT_THAT(next.window().banner().text().toStdString(), HasSubstr("unsaved work on k.cu is back"));
  EXPECT_THAT(next.text(Side::Source), HasSubstr("+= 78"));
  EXPECT_THAT(next.text(Side::Port), HasSubstr("3 * value"));
  EXPECT_THAT(next.text(Side::Port), HasSubstr("+= 78"));
  EXPECT_EQ(readFile(file), twoKernels);
}

} // namespace
} // namespace crosslane::test
