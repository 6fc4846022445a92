//! What each test framework calls things.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Framework {
    XUnit,
    NUnit,
    MSTest,
    TUnit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestRole {
    Test,
    Fixture,
    /// Runs around tests: set-up, tear-down, and a fixture's constructor and disposal.
    Hook,
}

/// Attributes are named without their `Attribute`.
pub(super) struct Vocabulary {
    pub framework: Framework,
    pub namespace: &'static str,
    /// How the names of its packages and assemblies start, in lower case.
    pub packages: &'static [&'static str],
    tests: &'static [&'static str],
    /// How other packages' subclasses of its test attributes end by convention, as `SkippableFact`
    /// does.
    test_endings: &'static [&'static str],
    fixtures: &'static [&'static str],
    hooks: &'static [&'static str],
}

pub(super) const VOCABULARIES: [Vocabulary; 4] = [
    Vocabulary {
        framework: Framework::XUnit,
        namespace: "Xunit",
        packages: &["xunit"],
        tests: &["Fact", "Theory"],
        test_endings: &["Fact", "Theory"],
        fixtures: &["CollectionDefinition"],
        hooks: &[],
    },
    Vocabulary {
        framework: Framework::NUnit,
        namespace: "NUnit.Framework",
        packages: &["nunit"],
        tests: &[
            "Test",
            "TestCase",
            "TestCaseSource",
            "Theory",
            "Combinatorial",
            "Pairwise",
            "Sequential",
        ],
        test_endings: &["UnityTest"],
        fixtures: &["TestFixture", "TestFixtureSource", "SetUpFixture"],
        hooks: &[
            "SetUp",
            "TearDown",
            "OneTimeSetUp",
            "OneTimeTearDown",
            "TestFixtureSetUp",
            "TestFixtureTearDown",
        ],
    },
    Vocabulary {
        framework: Framework::MSTest,
        namespace: "Microsoft.VisualStudio.TestTools.UnitTesting",
        packages: &["mstest", "microsoft.visualstudio.qualitytools.unittestframework"],
        tests: &["TestMethod", "DataTestMethod"],
        test_endings: &["TestMethod"],
        fixtures: &["TestClass", "STATestClass"],
        hooks: &[
            "TestInitialize",
            "TestCleanup",
            "ClassInitialize",
            "ClassCleanup",
            "AssemblyInitialize",
            "AssemblyCleanup",
            "GlobalTestInitialize",
            "GlobalTestCleanup",
        ],
    },
    Vocabulary {
        framework: Framework::TUnit,
        namespace: "TUnit.Core",
        packages: &["tunit"],
        tests: &["Test"],
        test_endings: &[],
        fixtures: &["InheritsTests"],
        hooks: &["Before", "After", "BeforeEvery", "AfterEvery"],
    },
];

/// NUnit takes a method for a test if one of its attributes implements one of these.
pub(super) const NUNIT_TEST_BUILDERS: (&str, [&str; 2]) =
    ("NUnit.Framework.Interfaces", ["ITestBuilder", "ISimpleTestBuilder"]);

/// Methods that the frameworks call on a fixture, or on an object that fixtures share, through an
/// interface.
pub(super) const LIFECYCLE_METHODS: [&str; 3] = ["Dispose", "DisposeAsync", "InitializeAsync"];

/// Hooks that run for every test of their assembly, whichever class declares them.
pub(super) const ASSEMBLY_HOOKS: [&str; 6] = [
    "AssemblyInitialize",
    "AssemblyCleanup",
    "GlobalTestInitialize",
    "GlobalTestCleanup",
    "BeforeEvery",
    "AfterEvery",
];

impl Vocabulary {
    /// The role that one of the framework's own attributes gives.
    pub fn role_of(&self, attribute: &str) -> Option<TestRole> {
        let roles = [
            (self.tests, TestRole::Test),
            (self.fixtures, TestRole::Fixture),
            (self.hooks, TestRole::Hook),
        ];
        roles.into_iter().find(|(names, _)| names.contains(&attribute)).map(|(_, role)| role)
    }

    /// The role that an attribute whose class is missing is likely to give.
    pub fn likely_role_of(&self, attribute: &str) -> Option<TestRole> {
        if let Some(role) = self.role_of(attribute) {
            return Some(role);
        }
        let is_test = self.test_endings.iter().any(|ending| attribute.ends_with(ending));
        if is_test { Some(TestRole::Test) } else { None }
    }
}

impl Framework {
    pub fn name(self) -> &'static str {
        match self {
            Self::XUnit => "xUnit",
            Self::NUnit => "NUnit",
            Self::MSTest => "MSTest",
            Self::TUnit => "TUnit",
        }
    }
}
