crosslane_test(docs)
