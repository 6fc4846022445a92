//! What differs between the XAML frameworks: access, name scopes, and the namespaces of their own
//! types.
//!
//! Assemblies map an XML namespace to many CLR namespaces, and nothing here reads an assembly. So
//! the types that are commonly named and lie outside the namespace of controls are listed. One that
//! is not listed stays unresolved.

/// Which framework a project means by the `presentation` namespace, which three of them share.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presentation {
    Wpf,
    WinUi,
    Uwp,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Framework {
    Presentation(Presentation),
    Maui,
    XamarinForms,
}

/// Namespaces below a root, each with the names of its types. `*Name` stands for every name with
/// that ending.
type Table = &'static [(&'static str, &'static str)];

const SHAPES: &str = "Ellipse Line Path Polygon Polyline Rectangle";
const ANIMATIONS: &str =
    "Storyboard BeginStoryboard *Animation *UsingKeyFrames *KeyFrame *Ease KeySpline";
const MEDIA: &str = "*Brush *Transform *Geometry *Segment TransformGroup GeometryGroup PathFigure \
                     GradientStop DrawingGroup DrawingImage *Drawing *Projection *Backdrop \
                     ThemeShadow";
const IMAGING: &str = "BitmapImage SvgImageSource";

const WPF: Table = &[
    (
        "",
        "Application Window ResourceDictionary FrameworkElement Style VisualState \
         VisualStateGroup VisualTransition *Template",
    ),
    (
        ".Controls.Primitives",
        "Popup ToggleButton RepeatButton ScrollBar StatusBar StatusBarItem Thumb Track TickBar \
         UniformGrid TabPanel BulletDecorator ResizeGrip DocumentPageView",
    ),
    (
        ".Documents",
        "AdornerDecorator BlockUIContainer Bold Figure FixedDocument FixedPage Floater \
         FlowDocument Glyphs Hyperlink InlineUIContainer Italic LineBreak List ListItem Paragraph \
         Run Section Span Table TableCell TableColumn TableRow TableRowGroup Underline",
    ),
    (".Shapes", SHAPES),
    (".Navigation", "NavigationWindow PageFunction"),
    (".Data", "Binding MultiBinding CollectionViewSource CollectionContainer *DataProvider"),
    (".Input", "CommandBinding KeyBinding MouseBinding"),
    (".Shell", "JumpList TaskbarItemInfo ThumbButtonInfo WindowChrome"),
    (".Forms.Integration", "WindowsFormsHost"),
    (
        ".Media.Media3D",
        "*Camera *Light *Material *Transform3D *Geometry3D *Rotation3D *Visual3D *Model3D *3DGroup",
    ),
    (".Media.Effects", "*Effect"),
    (".Media.Imaging", IMAGING),
    (".Media.Animation", ANIMATIONS),
    (".Media", MEDIA),
];

const WIN_UI: Table = &[
    (
        "",
        "Application Window ResourceDictionary VisualState VisualStateGroup VisualTransition \
         *Trigger DataTemplate Style",
    ),
    (".Controls.Primitives", "Popup ToggleButton RepeatButton ScrollBar Thumb"),
    (
        ".Documents",
        "Bold Glyphs Hyperlink InlineUIContainer Italic LineBreak Paragraph Run Span Underline",
    ),
    (".Shapes", SHAPES),
    (".Data", "Binding CollectionViewSource"),
    (".Input", "KeyboardAccelerator *UICommand"),
    (".Media.Imaging", IMAGING),
    (".Media.Animation", ANIMATIONS),
    (".Media", MEDIA),
];

const FORMS: Table =
    &[(".Shapes", SHAPES), (".Shapes", "RoundRectangle *Geometry *Transform *Segment PathFigure")];

impl Framework {
    pub fn of(uri: &str, presentation: Presentation) -> Option<Self> {
        match uri.strip_prefix("http://")? {
            "schemas.microsoft.com/winfx/2006/xaml/presentation"
            | "schemas.microsoft.com/netfx/2007/xaml/presentation"
            | "schemas.microsoft.com/netfx/2009/xaml/presentation" => {
                Some(Self::Presentation(presentation))
            }
            "schemas.microsoft.com/dotnet/2021/maui"
            | "schemas.microsoft.com/dotnet/maui/global" => Some(Self::Maui),
            "xamarin.com/schemas/2014/forms" => Some(Self::XamarinForms),
            _ => None,
        }
    }

    pub fn is_wpf(self) -> bool {
        self == Self::Presentation(Presentation::Wpf)
    }

    pub fn is_presentation(self) -> bool {
        matches!(self, Self::Presentation(_))
    }

    /// The CLR namespace of one of its own types.
    pub fn namespace_of(self, name: &str) -> String {
        let (root, table, usual) = match self {
            Self::Presentation(Presentation::Wpf) if name.starts_with("Ribbon") => {
                ("System.Windows", &[][..], ".Controls.Ribbon")
            }
            Self::Presentation(Presentation::Wpf) => ("System.Windows", WPF, ".Controls"),
            Self::Presentation(Presentation::WinUi) => ("Microsoft.UI.Xaml", WIN_UI, ".Controls"),
            Self::Presentation(Presentation::Uwp) => ("Windows.UI.Xaml", WIN_UI, ".Controls"),
            Self::Maui if name == "BlazorWebView" => {
                ("Microsoft.AspNetCore.Components.WebView.Maui", &[][..], "")
            }
            Self::Maui => ("Microsoft.Maui.Controls", FORMS, ""),
            Self::XamarinForms => ("Xamarin.Forms", FORMS, ""),
        };
        let fits = |pattern: &str| {
            pattern.strip_prefix('*').map_or(pattern == name, |ending| name.ends_with(ending))
        };
        let listed = table.iter().find(|(_, names)| names.split_whitespace().any(fits));
        format!("{root}{}", listed.map_or(usual, |&(namespace, _)| namespace))
    }

    /// Whether the names below an element belong to it, and so are no fields of the class.
    pub fn is_name_scope(self, element: &str) -> bool {
        let is_template = element.ends_with("DataTemplate")
            || matches!(
                element,
                "ControlTemplate" | "ItemsPanelTemplate" | "ItemContainerTemplate" | "Style"
            );
        is_template
            || match self {
                Self::Presentation(_) => {
                    self.is_wpf()
                        && (element == "ResourceDictionary" || element.ends_with(".Resources"))
                }
                Self::Maui | Self::XamarinForms => {
                    element == "VisualStateManager.VisualStateGroups"
                }
            }
    }
}
