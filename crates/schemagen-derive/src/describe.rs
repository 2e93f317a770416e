//! The implementation of the trait, put together from the descriptions of a type's parts.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use schemagen_model::DataType;
use serde_derive_internals::Ctxt;
use serde_derive_internals::ast::{Container, Data, Field, Style};
use serde_derive_internals::attr::TagType;
use syn::spanned::Spanned;
use syn::{DeriveInput, Type, WherePredicate, parse_quote};

use crate::attributes::{Attributes, TYPE_KEYS};

/// Expressions that describe some JSON value. `__` is `schemagen::__private`.
pub struct Description {
    /// Its `Element`, at run time.
    pub element: TokenStream,
    /// Whether it can be null, without describing its parts.
    pub nullable: TokenStream,
    /// The `Vec<Field>` that it gives when it is flattened.
    pub flattened: TokenStream,
    /// Its `Outline`, at compile time.
    pub outline: TokenStream,
    /// Its `Keys`, at compile time.
    pub keys: TokenStream,
}

impl Description {
    /// A value that is no object.
    pub fn plain(element: TokenStream) -> Self {
        Self {
            element,
            nullable: quote!(false),
            flattened: quote!(__::Vec::new()),
            outline: quote!(__::Outline::PLAIN),
            keys: quote!(__::Keys::Unfixed),
        }
    }

    /// An object with the given `Vec<Field>` and `Keys`.
    pub fn record(fields: TokenStream, keys: TokenStream) -> Self {
        Self {
            element: quote!(__::record(#fields)),
            nullable: quote!(false),
            flattened: fields,
            outline: quote!(__::Outline::record(#keys)),
            keys,
        }
    }
}

pub struct Describer<'a> {
    pub container: &'a Container<'a>,
    pub mistakes: &'a Ctxt,
    /// The types whose own implementations are used.
    pub parts: Vec<&'a Type>,
    /// Assertions for the compiler to make.
    pub checks: Vec<TokenStream>,
}

pub fn implementation(container: &Container, mistakes: &Ctxt) -> TokenStream {
    let mut describer = Describer { container, mistakes, parts: Vec::new(), checks: Vec::new() };
    let Description { element, nullable, flattened, outline, .. } = describer.whole();
    let Describer { parts, checks, .. } = describer;
    let mut generics = container.generics.clone();
    let parameters: Vec<_> =
        generics.type_params().map(|parameter| parameter.ident.to_string()).collect();
    let generic_parts = parts.iter().filter(|part| {
        mentions(part.to_token_stream(), &|word, _| {
            parameters.iter().any(|parameter| word == parameter)
        })
    });
    generics.make_where_clause().predicates.extend(
        generic_parts.map(|part| -> WherePredicate { parse_quote!(#part: __::SparkSchema) }),
    );
    let (with_bounds, arguments, bounds) = generics.split_for_impl();
    let name = &container.ident;
    let mut seen = std::collections::HashSet::new();
    let parts = parts.iter().filter(|part| seen.insert(part.to_token_stream().to_string()));
    let depths = parts.map(|part| quote_spanned!(part.span()=> <#part as __::SparkSchema>::RECURSIVE_TYPES_HAVE_NO_SCHEMA));
    // A type with parameters is checked where it is used.
    let lifetimes = container.generics.lifetimes().map(|_| quote!('_));
    let is_concrete = container.generics.params.len() == container.generics.lifetimes().count();
    let check_now = is_concrete.then(|| quote!(const _: usize = <#name<#(#lifetimes),*> as __::SparkSchema>::RECURSIVE_TYPES_HAVE_NO_SCHEMA;));
    // A plain struct flattens to its own fields, which the trait does by default.
    let is_plain = matches!(container.data, Data::Struct(Style::Struct, _))
        && !container.attrs.transparent()
        && container.attrs.type_into().is_none();
    let flattened =
        (!is_plain).then(|| quote!(fn flattened() -> __::Vec<__::Field> { #flattened }));
    quote! {
        const _: () = {
            use ::schemagen::__private as __;

            #[automatically_derived]
            impl #with_bounds __::SparkSchema for #name #arguments #bounds {
                const OUTLINE: __::Outline = #outline;
                const RECURSIVE_TYPES_HAVE_NO_SCHEMA: usize = {
                    let depth = __::one_deeper(&[#(#depths),*]);
                    #(#checks)*
                    depth
                };
                fn element() -> __::Element { #element }
                fn is_nullable() -> bool { #nullable }
                #flattened
            }

            #check_now
        };
    }
}

pub fn placeholder(input: &DeriveInput) -> TokenStream {
    let (name, (with_bounds, arguments, bounds)) = (&input.ident, input.generics.split_for_impl());
    quote! {
        impl #with_bounds ::schemagen::SparkSchema for #name #arguments #bounds {
            const OUTLINE: ::schemagen::__private::Outline = ::schemagen::__private::Outline::record(::schemagen::__private::Keys::All(&[]));
            fn element() -> ::schemagen::Element { ::schemagen::__private::null() }
        }
    }
}

/// Whether any word passes the test, which is also told if the word follows `::`.
fn mentions(tokens: TokenStream, test: &dyn Fn(&proc_macro2::Ident, bool) -> bool) -> bool {
    let mut colons = 0;
    tokens.into_iter().any(|token| {
        let is_qualified = std::mem::replace(
            &mut colons,
            usize::from(matches!(&token, TokenTree::Punct(mark) if mark.as_char() == ':')),
        ) > 0;
        match token {
            TokenTree::Ident(word) => test(&word, is_qualified),
            TokenTree::Group(group) => mentions(group.stream(), test),
            _ => false,
        }
    })
}

impl<'a> Describer<'a> {
    fn whole(&mut self) -> Description {
        let container = self.container;
        let own = Attributes::parse(&container.original.attrs, TYPE_KEYS, self.mistakes);
        let description = match (&own.data_type, container.attrs.type_into(), &container.data) {
            (Some(stated), ..) => stated_description(stated, quote!(false)),
            (_, Some(into), _) => self.part(into),
            (.., Data::Enum(variants)) => self.enumeration(variants),
            (.., Data::Struct(_, fields))
                if let Some(only) = fields.iter().find(|field| field.attrs.transparent()) =>
            {
                self.unnamed(only)
            }
            (.., Data::Struct(Style::Struct, fields)) => {
                let tag = if let TagType::Internal { tag } = container.attrs.tag() {
                    Some(tag.as_str())
                } else {
                    None
                };
                self.named_fields(fields, tag)
            }
            (.., Data::Struct(style, fields)) => self.content(*style, fields),
        };
        with_nullable(description, own.nullable)
    }

    /// What a struct or a variant of the given style holds.
    pub fn content(&mut self, style: Style, fields: &'a [Field<'a>]) -> Description {
        match (style, fields) {
            (Style::Struct, _) => self.named_fields(fields, None),
            (Style::Unit, _) => Description {
                nullable: quote!(true),
                keys: quote!(__::Keys::NONE),
                outline: quote!(__::Outline::UNIT),
                ..Description::plain(quote!(__::null()))
            },
            (Style::Newtype, [only]) => self.unnamed(only),
            _ => {
                let items = fields
                    .iter()
                    .filter(|field| !field.attrs.skip_serializing())
                    .map(|field| self.unnamed(field).element);
                Description::plain(quote!(__::tuple(&[#(#items),*])))
            }
        }
    }

    fn unnamed(&mut self, field: &'a Field<'a>) -> Description {
        let own = Attributes::parse(&field.original.attrs, TYPE_KEYS, self.mistakes);
        with_nullable(self.value_of(field, &own), own.nullable)
    }

    /// The description of a field's value: as stated, or else as its type says.
    pub fn value_of(&mut self, field: &'a Field<'a>, own: &Attributes) -> Description {
        let ty = field.ty;
        match (&own.data_type, field.attrs.serialize_with()) {
            (Some(stated), _) => {
                let is_option = matches!(ty, Type::Path(path) if path.path.segments.last().is_some_and(|last| last.ident == "Option"));
                // The type need not implement the trait, but if it does, it knows best.
                let asked = quote!({ use __::{NullableIfKnown as _, NullableOtherwise as _}; (&__::Probe::<#ty>::NEW).nullable() });
                stated_description(
                    stated,
                    if is_option || self.is_recursive(ty) { quote!(#is_option) } else { asked },
                )
            }
            _ if own.has_bad_type => Description::plain(quote!()),
            (None, Some(function)) => {
                self.unknowable(function);
                Description::plain(quote!())
            }
            (None, None) => self.part(ty),
        }
    }

    pub fn unknowable(&self, function: &syn::ExprPath) {
        let message =
            "what this function writes cannot be known; state it with #[spark(r#type = \"...\")]";
        self.mistakes.error_spanned_by(function, message);
    }

    fn is_recursive(&self, ty: &Type) -> bool {
        // `PhantomData<Self>` holds nothing, and `other::Name` is another type.
        let is_phantom = matches!(ty, Type::Path(path) if path.path.segments.last().is_some_and(|last| last.ident == "PhantomData"));
        !is_phantom
            && mentions(ty.to_token_stream(), &|word, is_qualified| {
                word == "Self" || !is_qualified && *word == self.container.ident
            })
    }

    fn part(&mut self, ty: &'a Type) -> Description {
        if self.is_recursive(ty) {
            let message = "a recursive type has no schema; keep this part as JSON with #[spark(r#type = \"json\")]";
            self.mistakes.error_spanned_by(ty, message);
        }
        self.parts.push(ty);
        let it = quote_spanned!(ty.span()=> <#ty as __::SparkSchema>);
        Description {
            element: quote!(#it::element()),
            nullable: quote!(#it::is_nullable()),
            flattened: quote!(#it::flattened()),
            outline: quote!(#it::OUTLINE),
            keys: quote!(#it::OUTLINE.keys),
        }
    }

    /// Has the compiler refuse the type, at `span`, unless `condition` holds.
    pub fn require(&mut self, span: Span, condition: &TokenStream, message: &str) {
        self.checks.push(quote_spanned!(span=> ::core::assert!(#condition, #message);));
    }
}

pub fn stated_description(
    (text, parsed): &(String, DataType),
    nullable: TokenStream,
) -> Description {
    let element = quote!(__::stated(#text, #nullable));
    match parsed {
        DataType::Struct(fields) => {
            let names = fields.iter().map(|field| &field.name);
            Description {
                element: element.clone(),
                nullable,
                ..Description::record(
                    quote!(__::fields_of(#element)),
                    quote!(__::Keys::All(&[#(__::Keys::One(#names)),*])),
                )
            }
        }
        _ => Description { nullable, ..Description::plain(element) },
    }
}

pub fn with_nullable(description: Description, nullable: Option<bool>) -> Description {
    let Some(nullable) = nullable else { return description };
    let Description { element, flattened, .. } = &description;
    let flattened = if nullable { quote!(__::optional(#flattened)) } else { flattened.clone() };
    Description {
        element: quote!(__::with_nullable(#element, #nullable)),
        nullable: quote!(#nullable),
        flattened,
        ..description
    }
}
